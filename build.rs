//! Compiles `cuda/*.cu` to PTX and writes the table of kernels that `src/backend/gpu` embeds.

#[path = "src/backend/gpu/build/constants.rs"]
mod constants;
#[path = "src/backend/gpu/build/measure.rs"]
mod measure;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Maxwell (2014). A driver compiles PTX for any card at least as new as the PTX's target.
const OLDEST_TARGET: u32 = 50;

fn main() {
    println!("cargo::rerun-if-changed=cuda");
    for variable in ["NVCC", "NVCC_APPEND_FLAGS", "CUDA_PATH", "PATH"] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // A browser has no GPU, clock, threads or files, and the library leaves out what needs them.
    println!("cargo::rustc-check-cfg=cfg(desktop)");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        return;
    }
    println!("cargo::rustc-cfg=desktop");
    let (mut modules, mut measures) = (String::new(), Vec::new());
    let mut target = None;
    match find_nvcc(&out) {
        Ok(nvcc) => {
            target = Some((nvcc.target, nvcc.version));
            for (name, ptx) in compile_all(&nvcc, &out) {
                let text = fs::read_to_string(&ptx).expect("nvcc wrote it");
                for measure in measure::measures(&text) {
                    if !measures.contains(&measure) {
                        measures.push(measure);
                    }
                }
                write!(modules, "({name:?}, include_str!({ptx:?})),").unwrap();
            }
        }
        Err(why) => println!("cargo::warning=building without GPU kernels: {why}"),
    }
    let table = format!(
        "const MODULES: &[(&str, &str)] = &[{modules}];\n\
         const TOOLKIT: Option<(u32, (u32, u32))> = {target:?};\n"
    );
    fs::write(out.join("kernels.rs"), table).expect("OUT_DIR is writable");
    assert!(modules.is_empty() || !measures.is_empty(), "this nvcc's PTX shows no measures");
    let table = format!("pub(crate) const MEASURES: &[Measure] = &[{}];\n", measures.concat());
    fs::write(out.join("measures.rs"), table).expect("OUT_DIR is writable");
}

/// Each kernel file's name and PTX. Only those that have changed are compiled again.
fn compile_all(nvcc: &Nvcc, out: &Path) -> Vec<(String, PathBuf)> {
    let mut kernels = Vec::new();
    for entry in fs::read_dir("cuda").expect("the package has a cuda folder") {
        let source = entry.expect("the cuda folder is readable").path();
        let text = fs::read_to_string(&source).expect("the kernels are readable");
        let copy = out.join(source.file_name().unwrap());
        fs::write(&copy, constants::filled_in(&text)).expect("OUT_DIR is writable");
        if copy.extension().is_some_and(|end| end == "cu") {
            kernels.push(copy);
        }
    }
    kernels.sort();
    let compile = |source: &PathBuf| {
        let name = source.file_stem().unwrap().to_str().unwrap();
        let [probed, ptx, stamp] =
            ["probed.cu", "ptx", "stamp"].map(|end| source.with_extension(end));
        let (text, flags) = (measure::with_headers(source), env::var("NVCC_APPEND_FLAGS"));
        let inputs = format!("{:?} {:?} {flags:?} {text}", nvcc.path, nvcc.version);
        if !fs::read_to_string(&stamp).is_ok_and(|last| last == inputs) {
            let include = format!("#include <stddef.h>\n#include \"{name}.cu\"\n");
            fs::write(&probed, include + &measure::probes(&text)).expect("OUT_DIR is writable");
            if let Err(output) = nvcc.compile(&probed, &ptx) {
                panic!("nvcc failed on {name}. Set NVCC=none to build without it.\n{output}");
            }
            fs::write(stamp, inputs).expect("OUT_DIR is writable");
        }
        (name.to_owned(), ptx)
    };
    kernels.iter().map(compile).collect()
}

/// The compiler, or why there is none. One that `NVCC` names must work; `none` names none.
fn find_nvcc(out: &Path) -> Result<Nvcc, String> {
    if let Some(named) = env::var_os("NVCC").filter(|nvcc| !nvcc.is_empty()) {
        if named == "none" {
            return Err("NVCC is none".into());
        }
        let nvcc = Nvcc::at(named.clone().into());
        return Ok(nvcc.unwrap_or_else(|| panic!("NVCC is {named:?}, which does not run as nvcc")));
    }
    let in_toolkit = env::var_os("CUDA_PATH").map(|root| Path::new(&root).join("bin").join("nvcc"));
    let nvcc = in_toolkit.into_iter().chain(["nvcc".into()]).find_map(Nvcc::at).ok_or(
        "there is no nvcc. To get them, install the CUDA toolkit, put nvcc on PATH \
         (or set CUDA_PATH or NVCC) and build again",
    )?;
    // Even an empty file goes through the host's C++ compiler.
    let empty = out.join("empty.cu");
    fs::write(&empty, "").expect("OUT_DIR is writable");
    match nvcc.compile(&empty, &empty.with_extension("ptx")) {
        Ok(()) => Ok(nvcc),
        Err(output) => Err(format!(
            "nvcc has no C++ compiler that it can use. On Windows, build from a Visual Studio \
             developer prompt. It said: {}",
            output.split_whitespace().collect::<Vec<_>>().join(" ")
        )),
    }
}

struct Nvcc {
    path: PathBuf,
    /// The oldest usable compute capability, times ten.
    target: u32,
    version: (u32, u32),
}

impl Nvcc {
    fn at(path: PathBuf) -> Option<Self> {
        let ask =
            |flag| String::from_utf8(Command::new(&path).arg(flag).output().ok()?.stdout).ok();
        let target = ask("--list-gpu-arch")?
            .lines()
            .filter_map(|line| line.trim().strip_prefix("compute_")?.parse().ok())
            .filter(|&target| target >= OLDEST_TARGET)
            .min()?;
        let about = ask("--version")?;
        let (major, minor) = about.split_once("release ")?.1.split_once(',')?.0.split_once('.')?;
        Some(Self { path, target, version: (major.parse().ok()?, minor.parse().ok()?) })
    }

    /// On failure, gives what nvcc printed.
    fn compile(&self, source: &Path, ptx: &Path) -> Result<(), String> {
        let output = Command::new(&self.path)
            .args(["--ptx", "-O3", "-std=c++17", "-Wno-deprecated-gpu-targets"])
            .arg(format!("-arch=compute_{}", self.target))
            .arg(source)
            .arg("-o")
            .arg(ptx)
            .output()
            .expect("nvcc ran a moment ago");
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into();
        if output.status.success() { Ok(()) } else { Err(printed) }
    }
}
