//! Java's `.properties` format.
//!
//! The `java-properties` crate refuses a whole file for an escaped emoji, which many servers have
//! in their `motd`.

const BLANKS: [char; 3] = [' ', '\t', '\x0c'];

/// The last value that `text` gives `key`.
pub(super) fn value(text: &str, key: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n");
    let mut lines = text.split(['\r', '\n']).map(|line| line.trim_start_matches(BLANKS));
    let mut found = None;
    while let Some(mut line) = lines.find(|line| !line.starts_with(['#', '!'])) {
        // An odd number of backslashes at its end joins a line to the next.
        let mut entry = String::new();
        while (line.len() - line.trim_end_matches('\\').len()) % 2 == 1 {
            entry += &line[..line.len() - 1];
            line = lines.next().unwrap_or_default();
        }
        entry += line;
        if let Some(rest) = entry.strip_prefix(key) {
            let value = rest.trim_start_matches(BLANKS);
            let value = value.strip_prefix(['=', ':']).unwrap_or(value);
            // With nothing to part them, this is a longer key.
            if rest.is_empty() || value.len() < rest.len() {
                found = Some(unescaped(value.trim_start_matches(BLANKS)));
            }
        }
    }
    found
}

fn unescaped(text: &str) -> String {
    let (mut chars, mut units) = (text.chars(), Vec::new());
    while let Some(next) = chars.next() {
        let plain = match (next == '\\').then(|| chars.next()).flatten() {
            Some('u') => {
                let digits: String = chars.by_ref().take(4).collect();
                units.push(u16::from_str_radix(&digits, 16).unwrap_or(0xfffd));
                continue;
            }
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('f') => '\x0c',
            escaped => escaped.unwrap_or(next),
        };
        units.extend_from_slice(plain.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}
