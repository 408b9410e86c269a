//! Pours the digits of a number into the places of a format.

use super::code::{Section, Token};
use super::decimal::{Decimal, general};

/// The text for a number without its sign, and whether its digits came to zero.
pub fn format(size: f64, section: &Section) -> (String, bool) {
    let (tokens, mut shown) = (&section.tokens[..], String::new());
    let decimal = Decimal::of(size).shifted(section.scale);
    let is_bar = |pair: &[Token]| pair[0].is_digit() && pair[1] == Token::Slash;
    let is_zero = if !tokens.iter().any(Token::is_digit) {
        for token in tokens {
            match token {
                Token::General | Token::Text => shown.push_str(&general(size)),
                other => other.write_as_is(&mut shown),
            }
        }
        false
    } else if let Some(mark) = tokens.iter().position(Token::is_exponent) {
        scientific(decimal, tokens, mark, &mut shown);
        false
    } else if let Some(bar) = tokens.windows(2).position(is_bar) {
        fraction(size * 10f64.powi(section.scale), section, bar + 1, &mut shown)
    } else {
        fixed(decimal, tokens, section.groups_thousands, &mut shown)
    };
    (shown, is_zero)
}

fn digit_count(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.is_digit()).count()
}

fn split_at_point(tokens: &[Token]) -> (&[Token], &[Token]) {
    tokens.split_at(tokens.iter().position(|&token| token == Token::Point).unwrap_or(tokens.len()))
}

/// How many digits may follow the point.
pub fn places(tokens: &[Token]) -> i32 {
    digit_count(split_at_point(tokens).1) as i32
}

/// What a place shows when there is no digit for it.
fn filler(place: char) -> Option<char> {
    match place {
        '0' => Some('0'),
        '?' => Some(' '),
        _ => None,
    }
}

fn fixed(decimal: Decimal, tokens: &[Token], groups: bool, shown: &mut String) -> bool {
    let rounded = decimal.rounded(places(tokens));
    let (before, after) = split_at_point(tokens);
    fill_from_right(&rounded.whole(), before, groups, shown);
    fill_from_left(&rounded.fraction(), after, shown);
    rounded.is_zero()
}

/// Digits for which there is no place go before the first, or else at the end.
fn fill_from_right(digits: &str, tokens: &[Token], groups: bool, shown: &mut String) {
    let mut open = digit_count(tokens);
    let mut rest = digits.chars();
    let put = |digit: Option<char>, to_come: usize, shown: &mut String| {
        let Some(digit) = digit else { return };
        shown.push(digit);
        if groups && to_come > 0 && to_come.is_multiple_of(3) {
            shown.push(if digit == ' ' { ' ' } else { ',' });
        }
    };
    for token in tokens {
        let Token::Digit(place) = *token else {
            token.write_as_is(shown);
            continue;
        };
        open -= 1;
        if rest.as_str().len() <= open {
            put(filler(place), open, shown);
        }
        while rest.as_str().len() > open {
            put(rest.next(), rest.as_str().len(), shown);
        }
    }
    shown.push_str(rest.as_str());
}

fn fill_from_left(digits: &str, tokens: &[Token], shown: &mut String) {
    let mut rest = digits.chars();
    for token in tokens {
        match *token {
            Token::Digit(place) => shown.extend(rest.next().or(filler(place))),
            other => other.write_as_is(shown),
        }
    }
}

/// With several places before the point, the exponent is a multiple of their number.
fn scientific(decimal: Decimal, tokens: &[Token], mark: usize, shown: &mut String) {
    let mantissa = &tokens[..mark];
    let exponent_of = |decimal: &Decimal| match digit_count(split_at_point(mantissa).0) as i32 {
        0 => decimal.exponent() + i32::from(!decimal.is_zero()),
        step => decimal.exponent().div_euclid(step) * step,
    };
    let kept = places(mantissa) - exponent_of(&decimal);
    let rounded = decimal.rounded(kept);
    let exponent = exponent_of(&rounded);
    fixed(rounded.shifted(-exponent), mantissa, false, shown);
    if let Token::Exponent { letter, shows_plus } = tokens[mark] {
        shown.push(letter);
        shown.extend(if exponent < 0 { Some('-') } else { shows_plus.then_some('+') });
    }
    fill_from_right(&exponent.abs().to_string(), &tokens[mark + 1..], false, shown);
}

fn fraction(size: f64, section: &Section, bar: usize, shown: &mut String) -> bool {
    let (front, back) = (&section.tokens[..bar], &section.tokens[bar + 1..]);
    let (whole_part, above) =
        front.split_at(front.iter().rposition(|t| !t.is_digit()).map_or(0, |n| n + 1));
    let figure = |token: &Token| match token {
        Token::Digit(sign) | Token::Literal(sign @ '1'..='9') => Some(*sign),
        _ => None,
    };
    let written: String = back.iter().map_while(figure).collect();
    let (below, tail) = back.split_at(written.len());
    let given = written.parse::<u32>().ok().filter(|&given| given > 0).map(f64::from);
    let is_mixed = digit_count(whole_part) > 0;
    let part = if is_mixed { size.fract() } else { size };
    let denominator = given.unwrap_or_else(|| best_denominator(part, written.len().clamp(1, 7)));
    let (mut whole, mut numerator) = (size - part, (part * denominator).round());
    if is_mixed && numerator == denominator {
        (whole, numerator) = (whole + 1.0, 0.0);
    }
    let is_zero = whole == 0.0 && numerator == 0.0;
    let digits = if is_zero && is_mixed { "0".to_owned() } else { Decimal::of(whole).whole() };
    fill_from_right(&digits, whole_part, section.groups_thousands, shown);
    let start = shown.len();
    fill_from_right(&numerator.to_string(), above, false, shown);
    shown.push('/');
    match given {
        Some(_) => shown.push_str(&written),
        None if written.starts_with('0') => {
            fill_from_right(&denominator.to_string(), below, false, shown)
        }
        None => fill_from_left(&denominator.to_string(), below, shown),
    }
    if is_mixed && numerator == 0.0 && !above.contains(&Token::Digit('0')) {
        let width = if above.contains(&Token::Digit('?')) { shown.len() - start } else { 0 };
        shown.replace_range(start.., &" ".repeat(width));
    }
    fill_from_left("", tail, shown);
    is_zero
}

/// The denominator of the last convergent of the continued fraction that fits in `digits` digits.
fn best_denominator(number: f64, digits: usize) -> f64 {
    let (mut previous, mut denominator, mut rest) = (0.0, 1.0, number.fract());
    while rest > 1e-9 {
        let term = (rest.recip() + 1e-9).floor();
        let next = term * denominator + previous;
        if next >= 10f64.powi(digits as i32) {
            break;
        }
        (previous, denominator, rest) = (denominator, next, rest.recip() - term);
    }
    denominator
}
