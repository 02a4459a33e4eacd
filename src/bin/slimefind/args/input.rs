//! Input files, of which `-` is stdin.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use anyhow::Result;
use slimefind::formats::printable;
use slimefind::{Input, Seeds};

use super::Globals;
use crate::{bad_input, refuse};

/// What messages call it.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { printable(path) }
}

pub fn open(path: &Path) -> Result<Input<'static>> {
    Ok(if takes_stdin(path)? { Input::new(&name(path), io::stdin()) } else { Input::open(path)? })
}

pub fn seeds(path: &Path, globals: &Globals) -> Result<Seeds> {
    Ok(Seeds::read_from(open(path)?, |note| globals.note(note))?)
}

/// All of an input that may be read twice, or enough for its reader to refuse it as too large.
pub fn read_small(path: &Path) -> Result<Vec<u8>> {
    let (is_stdin, mut bytes) = (takes_stdin(path)?, Vec::new());
    let read =
        stream(path, is_stdin).and_then(|stream| stream.take(1 << 24).read_to_end(&mut bytes));
    read.map_err(|cause| bad_input(format!("{}: {cause}", name(path))))?;
    Ok(bytes)
}

/// As [`open`], but a wait for a pipe or the keyboard ends soon after `stop` is set.
pub fn open_until<'a>(path: &Path, stop: &'a AtomicBool) -> Result<Input<'a>> {
    let is_stdin = takes_stdin(path)?;
    if !is_stdin && (path.is_file() || !path.exists()) {
        return Ok(Input::open(path)?);
    }
    let ((sender, blocks), owned) = (sync_channel(4), path.to_owned());
    // A caught signal does not end a read, so a thread that can be left behind does the waiting.
    std::thread::spawn(move || {
        let pass_on = |mut stream: Box<dyn Read>| loop {
            let mut block = vec![0; 1 << 16];
            let len = stream.read(&mut block)?;
            block.truncate(len);
            if len == 0 || sender.send(Ok(block)).is_err() {
                return Ok(());
            }
        };
        if let Err(cause) = stream(&owned, is_stdin).and_then(pass_on) {
            let _ = sender.send(Err(cause));
        }
    });
    Ok(Input::new(&name(path), Relayed { blocks, block: Cursor::default(), stop }))
}

/// Whether `path` stands for stdin, which only one input can have.
fn takes_stdin(path: &Path) -> Result<bool> {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    super::output::spare(path);
    let is_stdin = path == Path::new("-");
    if is_stdin && IS_TAKEN.swap(true, Ordering::Relaxed) {
        refuse!("only one input can be -, which is stdin");
    } else if !is_stdin && path.is_dir() {
        // Windows would only say that access is denied.
        let name = name(path);
        refuse!("{name}: this is a folder, and the input is a file");
    }
    Ok(is_stdin)
}

fn stream(path: &Path, is_stdin: bool) -> io::Result<Box<dyn Read>> {
    Ok(if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The bytes that another thread reads.
struct Relayed<'a> {
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
    stop: &'a AtomicBool,
}

impl Read for Relayed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 {
            match self.blocks.recv_timeout(Duration::from_millis(50)) {
                Ok(block) => self.block = Cursor::new(block?),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(_) if self.stop.load(Ordering::Relaxed) => {
                    return Err(io::Error::other("stopped"));
                }
                Err(_) => {}
            }
        }
        self.block.read(buffer)
    }
}
