//! Reads a number format code.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Literal(char),
    /// `0`, `#` or `?`.
    Digit(char),
    Point,
    Comma,
    Percent,
    Slash,
    Exponent {
        letter: char,
        shows_plus: bool,
    },
    General,
    Text,
    /// A part of a date or a time, with the number of letters that ask for it.
    Part(Unit, usize),
    /// `[h]` and its kin, which do not wrap round.
    Elapsed(Unit, usize),
    /// What to show before noon and after; `AM/PM` adds an M to either.
    HalfOfDay {
        letters: [char; 2],
        in_full: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

/// `[<100]`: whether a number below, at and above the limit passes.
#[derive(Clone, Copy, Debug)]
struct Condition {
    less: bool,
    equal: bool,
    greater: bool,
    limit: f64,
}

/// What stands between semicolons.
#[derive(Clone, Debug, Default)]
pub struct Section {
    pub tokens: Vec<Token>,
    /// The power of ten by which `%` and trailing commas multiply.
    pub scale: i32,
    pub groups_thousands: bool,
    condition: Option<Condition>,
}

impl Token {
    pub fn is_digit(&self) -> bool {
        matches!(self, Self::Digit(_))
    }

    pub fn is_exponent(&self) -> bool {
        matches!(self, Self::Exponent { .. })
    }

    /// Writes a token that has no special meaning where it stands.
    pub fn write_as_is(self, shown: &mut String) {
        shown.extend(match self {
            Self::Literal(letter) => Some(letter),
            Self::Point => Some('.'),
            Self::Comma => Some(','),
            Self::Percent => Some('%'),
            Self::Slash => Some('/'),
            _ => None,
        });
    }

    fn unit(&self) -> Option<Unit> {
        if let Self::Part(unit, _) | Self::Elapsed(unit, _) = self { Some(*unit) } else { None }
    }
}

impl Condition {
    const POSITIVE: Self = Self { less: false, equal: false, greater: true, limit: 0.0 };
    const NOT_NEGATIVE: Self = Self { equal: true, ..Self::POSITIVE };
    const NEGATIVE: Self = Self { less: true, greater: false, ..Self::POSITIVE };

    fn parse(text: &str) -> Option<Self> {
        let (signs, limit) = text.split_at(text.find(|sign| !"<=>".contains(sign))?);
        let [less, equal, greater] = ['<', '=', '>'].map(|sign| signs.contains(sign));
        Some(Self { less, equal, greater, limit: limit.trim().parse().ok()? })
    }

    fn holds(self, number: f64) -> bool {
        match number.partial_cmp(&self.limit) {
            Some(Ordering::Less) => self.less,
            Some(Ordering::Greater) => self.greater,
            _ => self.equal,
        }
    }

    fn is_for_negatives_only(self) -> bool {
        !self.greater && self.limit <= 0.0 && !self.holds(0.0)
    }
}

/// The section for a number, and whether a minus sign is to be added.
pub fn choose(sections: &[Section], number: f64) -> Option<(&Section, bool)> {
    let usual: &[Condition] = match sections.len() {
        1 => &[],
        2 => &[Condition::NOT_NEGATIVE],
        _ => &[Condition::POSITIVE, Condition::NEGATIVE],
    };
    let condition = |index: usize| sections[index].condition.or(usual.get(index).copied());
    let index = (0..sections.len()).find(|&n| condition(n).is_none_or(|c| c.holds(number)))?;
    let for_negatives = match condition(index) {
        Some(own) => own.is_for_negatives_only(),
        None => index == 1 && condition(0).is_some_and(|first| first.greater && first.limit <= 0.0),
    };
    Some((&sections[index], !for_negatives))
}

/// One to four sections; `None` for a code that Excel refuses.
pub fn parse(mut code: &str) -> Option<Vec<Section>> {
    let (mut sections, mut section) = (Vec::new(), Section::default());
    while !code.is_empty() {
        match code.strip_prefix(';') {
            Some(rest) => {
                sections.push(std::mem::take(&mut section).finish()?);
                code = rest;
            }
            None => code = section.read(code)?,
        }
    }
    sections.push(section.finish()?);
    (sections.len() <= 4).then_some(sections)
}

fn strip_word<'a>(code: &'a str, word: &str) -> Option<&'a str> {
    code.get(..word.len()).filter(|start| start.eq_ignore_ascii_case(word))?;
    Some(&code[word.len()..])
}

fn unit_of(letter: char) -> Option<Unit> {
    Some(match letter.to_ascii_lowercase() {
        'y' => Unit::Year,
        'm' => Unit::Month,
        'd' => Unit::Day,
        'h' => Unit::Hour,
        's' => Unit::Second,
        _ => return None,
    })
}

impl Section {
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.tokens.iter().filter_map(Token::unit)
    }

    /// Takes what `code` starts with, and returns the rest.
    fn read<'a>(&mut self, code: &'a str) -> Option<&'a str> {
        let mut letters = code.chars();
        let (first, rest) = (letters.next()?, letters.as_str());
        let after_run = rest.trim_start_matches(|next: char| next.eq_ignore_ascii_case(&first));
        let (token, rest) = if let Some(rest) = strip_word(code, "General") {
            (Token::General, rest)
        } else if let Some(rest) = strip_word(code, "AM/PM") {
            (Token::HalfOfDay { letters: ['A', 'P'], in_full: true }, rest)
        } else if let Some(rest) = strip_word(code, "A/P") {
            (Token::HalfOfDay { letters: [first, code.chars().nth(2)?], in_full: false }, rest)
        } else if let Some(unit) = unit_of(first) {
            (Token::Part(unit, code.len() - after_run.len()), after_run)
        } else {
            match first {
                '"' => {
                    let (quoted, rest) = rest.split_once('"').unwrap_or((rest, ""));
                    self.tokens.extend(quoted.chars().map(Token::Literal));
                    return Some(rest);
                }
                '[' => {
                    let (inside, rest) = rest.split_once(']')?;
                    return self.read_brackets(inside).map(|()| rest);
                }
                // `*x` repeats x to fill the cell, and there is no width to fill here.
                '*' => return letters.next().map(|_| letters.as_str()),
                '\\' => (Token::Literal(letters.next()?), letters.as_str()),
                '_' => (letters.next().map(|_| Token::Literal(' '))?, letters.as_str()),
                'e' | 'E'
                    if rest.starts_with(['+', '-']) && self.tokens.iter().any(Token::is_digit) =>
                {
                    (
                        Token::Exponent { letter: first, shows_plus: rest.starts_with('+') },
                        &rest[1..],
                    )
                }
                'e' => (Token::Part(Unit::Year, 4), after_run),
                '0' | '#' | '?' => (Token::Digit(first), rest),
                '.' => (Token::Point, rest),
                ',' => (Token::Comma, rest),
                '%' => (Token::Percent, rest),
                '/' => (Token::Slash, rest),
                '@' => (Token::Text, rest),
                _ => (Token::Literal(first), rest),
            }
        };
        self.tokens.push(token);
        Some(rest)
    }

    /// A condition, a currency or an elapsed time. Colours and locales show nothing.
    fn read_brackets(&mut self, inside: &str) -> Option<()> {
        let first = inside.chars().next()?;
        if "<=>".contains(first) {
            self.condition = Some(Condition::parse(inside)?);
        } else if let Some(currency) = inside.strip_prefix('$') {
            self.tokens.extend(currency.chars().take_while(|&c| c != '-').map(Token::Literal));
        } else if inside.chars().all(|letter| letter.eq_ignore_ascii_case(&first)) {
            let unit = match unit_of(first)? {
                Unit::Year | Unit::Day => return None,
                Unit::Month => Unit::Minute,
                unit => unit,
            };
            self.tokens.push(Token::Elapsed(unit, inside.len()));
        }
        Some(())
    }

    fn finish(mut self) -> Option<Self> {
        if self.units().next().is_none() {
            self.settle_commas();
            self.scale += 2 * self.tokens.iter().filter(|&&t| t == Token::Percent).count() as i32;
            return Some(self);
        }
        self.settle_minutes();
        // The only digits that a date may have are fractions of a second.
        let mut after_point = false;
        for token in &self.tokens {
            if token.is_digit() && !(after_point && *token == Token::Digit('0')) {
                return None;
            }
            after_point = *token == Token::Point || (after_point && token.is_digit());
        }
        Some(self)
    }

    /// Between digits a comma groups thousands, and after them it divides by a thousand.
    fn settle_commas(&mut self) {
        let written = std::mem::take(&mut self.tokens);
        for (at, &token) in written.iter().enumerate() {
            let in_number = self.tokens.last().is_some_and(|t| t.is_digit() || *t == Token::Point);
            if token != Token::Comma || !in_number {
                self.tokens.push(token);
            } else if written[at..].iter().find(|&&next| next != token).is_some_and(Token::is_digit)
            {
                self.groups_thousands = true;
            } else {
                self.scale -= 3;
            }
        }
    }

    /// `m` means minutes after hours or before seconds.
    fn settle_minutes(&mut self) {
        let mut previous = None;
        for at in 0..self.tokens.len() {
            let next = self.tokens[at + 1..].iter().find_map(Token::unit);
            if let Token::Part(Unit::Month, count @ ..=2) = self.tokens[at]
                && (previous == Some(Unit::Hour) || next == Some(Unit::Second))
            {
                self.tokens[at] = Token::Part(Unit::Minute, count);
            }
            previous = self.tokens[at].unit().or(previous);
        }
    }
}
