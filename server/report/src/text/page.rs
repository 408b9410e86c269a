//! Builds terminal text. Everything passes through here, so no cell can send an escape sequence.

use anstyle::{AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();

/// How many entries of a list a report shows.
pub const SHOWN: usize = 10;

#[derive(Default)]
pub struct Page(String);

/// `text` on one line, without control characters.
pub fn printable(text: &str) -> String {
    let harmless = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(harmless).collect()
}

impl Page {
    pub fn styled<'a>(&mut self, indent: usize, parts: impl IntoIterator<Item = (Style, &'a str)>) {
        self.0.extend(std::iter::repeat_n(' ', indent));
        for (style, text) in parts {
            self.0 += &format!("{style}{}{style:#}", printable(text));
        }
        self.0.push('\n');
    }

    pub fn line(&mut self, indent: usize, style: Style, text: &str) {
        self.styled(indent, [(style, text)]);
    }

    /// Starts a paragraph.
    pub fn paragraph(&mut self, style: Style, text: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.line(0, style, text);
    }

    /// A heading and the first `limit` of `total` entries; nothing if there are none.
    pub fn section<T>(
        &mut self,
        heading: &str,
        (items, total, limit): (impl IntoIterator<Item = T>, usize, usize),
        mut entry: impl FnMut(&mut Self, T),
    ) {
        if total > 0 {
            self.paragraph(BOLD, heading);
            let shown = items.into_iter().take(limit).map(|item| entry(self, item)).count();
            self.more(2, total - shown);
        }
    }

    /// [`Page::section`] for a whole list, of which it shows the usual number.
    pub fn list<T>(&mut self, heading: &str, items: &[T], entry: impl FnMut(&mut Self, &T)) {
        self.section(heading, (items, items.len(), SHOWN), entry);
    }

    pub fn more(&mut self, indent: usize, count: usize) {
        if count > 0 {
            self.line(indent, DIM, &format!("and {count} more"));
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}
