// Turns the fields into an answer, and keeps the map and the address in step with it.

import type { About, Point, Survey, WorldSettings } from "#engine";
import * as address from "./address.ts";
import { copy, copyable } from "./copy.ts";
import { byId, fill, make, refill } from "./dom.ts";
import { desk, deskFor, keeperOf, type Refusal } from "./engine/client.ts";
import type { Watch } from "./engine/search.ts";
import type { State } from "./form.ts";
import * as form from "./form.ts";
import { readLink, type View, writeLink, writeView } from "./link.ts";
import { WorldMap } from "./map/map.ts";
import { holdMap } from "./map/place.ts";
import { clear, report, tell } from "./messages.ts";
import { chunkPanel, whyPanel } from "./panels/check.ts";
import { farmPanel } from "./panels/farm.ts";
import { Grid } from "./panels/grid.ts";
import type { Answer, Panel } from "./panels/panel.ts";
import { globsPanel, shapePanel } from "./panels/places.ts";
import { runAlone, stop, watchCancel } from "./progress.ts";
import { watchSaves } from "./save.ts";
import { typing, watchTyping } from "./typing.ts";
import * as worlds from "./worlds.ts";

const PANELS: Record<State["show"], Panel> = {
  chunk: chunkPanel,
  farm: farmPanel,
  why: whyPanel,
  shape: shapePanel,
  globs: globsPanel,
};
/** The blocks to show on every side of the player, until there is an answer. */
const SURROUNDINGS = 128;

interface How {
  /** Where the map goes. By default it follows the answer, if that has moved. */
  view?: View | "frame" | "stay";
  /** Questions that come one after another by the same thing share an entry in the history. */
  by?: object | null;
}

export class Page {
  readonly #about: About;
  readonly #map: WorldMap;
  readonly #grid = new Grid((shape) => this.#change({ shape, at: "" }, { by: this.#grid }));
  /** The chosen spots of the tabs that are not open. */
  #spots: Partial<Record<State["show"], string>> = {};
  #tab: State["show"] = "chunk";
  /** What the map was last told to show. */
  #focus = "";
  /** What is wrong with a field that is still being typed in. */
  #withheld: Refusal | null = null;

  constructor(about: About) {
    this.#about = about;
    this.#map = new WorldMap(about.border, (at) => this.#pointed(at), address.moved);
    form.hint("version", about.newest);
    watchTyping({
      edited: (name) => this.#edited(name),
      paused: () => this.#ask({ by: typing }),
      finished: () => this.#withheld && this.#refused(this.#withheld),
    });
    watchCancel(() => this.#ask({}));
    watchSaves((world, note) => {
      this.#spots = {};
      worlds.adopt(world, note);
      this.#change({ ...world, at: "" }, { view: "frame" });
    });
    byId("share").onclick = () => this.#share();
    addEventListener("hashchange", () => this.#follow());
  }

  /** Follows the address, or else whatever was typed while the engine was loading. */
  open(): void {
    this.#grid.write(form.read().shape);
    if (location.hash) void this.#follow();
    else this.#change({}, {});
  }

  #edited(name: form.Name): void {
    const { show, at } = form.read();
    if (name === "show") {
      this.#spots[this.#tab] = at;
      form.write({ at: this.#spots[show] ?? "" });
    } else if (name === "near" || name === "seed" || name === "edition") {
      this.#spots = {};
      if (name === "near") form.write({ at: "" });
      else worlds.travel();
    }
    this.#tab = show;
    form.reflect();
    this.#outdate();
    // An answer is due as soon as the typing pauses.
    byId("results").setAttribute("aria-busy", "true");
  }

  #pointed(at: Point): void {
    if (this.#tab === "chunk" || this.#tab === "farm") this.#change({ at: at.join() }, { view: "stay" });
  }

  #change(fields: Partial<State>, how: How): void {
    form.write(fields);
    this.#tab = form.read().show;
    this.#ask(how);
  }

  /** Whatever is shown, or is on its way, is for other fields. */
  #outdate(): void {
    stop();
    this.#map.stopScoring();
    clear(...form.NAMES, "search", "export", "link");
    fill(byId("seed-note"));
    fill(byId("odds"));
    this.#withheld = null;
    document.body.classList.toggle("stale", byId("summary").hasChildNodes());
  }

  #ask(how: How): void {
    this.#outdate();
    if (form.hasWorld(form.read())) {
      void runAlone(
        (watch) => this.#answer(how, watch),
        (cause) => this.#refused(cause),
      );
      return;
    }
    address.record("", how.by ?? null);
    for (const id of ["summary", "detail"]) fill(byId(id));
    document.body.classList.remove("stale", "has-world");
  }

  #refused(cause: Refusal): void {
    this.#withheld = typing && cause;
    if (!typing) report(cause, "search");
  }

  async #answer({ view, by = null }: How, watch: Watch): Promise<void> {
    worlds.checkSave();
    const survey = await deskFor(form.read()).ask("survey", form.read());
    watch.signal.throwIfAborted();
    this.#explain(survey);
    const state = form.read();
    const settings = form.settingsIn(state);
    address.record(writeLink(state), by);
    const showMap = (floor: number) => this.#map.show(this.#worldIn(state), floor, survey.border);
    // The first map need not wait for a long search.
    if (!document.body.classList.contains("has-world")) {
      document.body.classList.add("has-world");
      showMap(survey.floor);
      this.#map.mark([], settings, false);
      this.#place({ focus: survey.near, reach: SURROUNDINGS }, typeof view === "object" ? view : "frame");
      this.#focus = "";
    }

    const choose = (fields: Partial<State>) => this.#change(fields, { view: "frame" });
    const answer = await PANELS[state.show]({ about: this.#about, state, settings, survey, watch, choose });
    const damage = await keeperOf(state)?.ask("damage");
    watch.signal.throwIfAborted();
    document.body.classList.remove("stale");
    const showText = () => {
      refill(byId("summary"), ...answer.summary, damage && make("p", { id: "damage", className: "lead" }, damage));
      refill(byId("detail"), ...answer.detail);
    };
    if (view === "stay") holdMap(showText);
    else showText();
    showMap(answer.floor ?? survey.floor);
    this.#map.mark(answer.marks, settings, state.show === "farm" && !state.chunks.trim());
    this.#place(answer, view);
    address.moved(this.#map.view);
  }

  /** Shows what the engine made of the fields. */
  #explain({ seed, isHashed, linkedEdition, floor, offset }: Survey): void {
    if (linkedEdition !== undefined) {
      form.write({ seed: seed ?? "", edition: linkedEdition });
      worlds.travel();
    }
    form.hint("floor", floor);
    form.hint("offset", offset);
    fill(byId("seed-note"), isHashed && `The game turns this text into seed ${seed}.`);
  }

  #place({ focus, reach, pointed }: Pick<Answer, "focus" | "reach" | "pointed">, view: How["view"]): void {
    const hasMoved = this.#focus !== `${this.#tab} ${focus}`;
    this.#focus = `${this.#tab} ${focus}`;
    if (typeof view === "object") this.#map.view = view;
    else if (view === "frame" || (hasMoved && !view)) this.#map.frame(focus, reach);
    this.#map.score(pointed ?? focus);
  }

  #worldIn(state: State): WorldSettings {
    const names = Object.keys(this.#about.world) as (keyof WorldSettings)[];
    return names.reduce((world, name) => Object.assign(world, { [name]: state[name] }), { ...this.#about.world });
  }

  async #follow(): Promise<void> {
    const { hash } = location;
    const { state, view, mangled } = readLink(hash);
    const hasWorld = form.hasWorld(state);
    // Links of 0.1 name no tab, and their seed is whatever the game would make of it.
    if (view && !state.show) state.seed = await desk.ask("linkedSeed", state.seed ?? "");
    if (hash !== location.hash) return;
    // A link with no world in it leaves the last answer and its fields alone.
    if (hasWorld || !hash) {
      const show = state.show ?? (state.shape !== undefined ? "shape" : hash ? "farm" : "chunk");
      if (state.shape !== undefined && !this.#grid.write(state.shape)) mangled.push("shape");
      const blank = Object.fromEntries(form.NAMES.map((name) => [name, ""]));
      mangled.push(...form.write({ ...blank, ...state, show, shape: this.#grid.read() }));
      worlds.adopt(this.#worldIn(form.read()));
      this.#spots = {};
      address.arrived(state, view);
      this.#change({}, { view: view ?? "frame", by: state });
    }
    const parts = mangled.join(", ").slice(0, 80);
    if (mangled.length > 0) tell("link", `This link is damaged, so part of it was left out: ${parts}`);
    else if (!hasWorld && hash) tell("link", "This link has no seed in it.");
  }

  /** The link is of the fields as they stand, whether or not they have an answer yet. */
  async #share(): Promise<void> {
    const isShown = !document.body.classList.contains("stale") && byId("summary").hasChildNodes();
    const link = new URL(writeLink(form.read()) + (isShown ? writeView(this.#map.view) : ""), location.href).href;
    if (!(await copy(link, byId("share")))) tell("link", "Copy the link from here:", copyable(link));
  }
}
