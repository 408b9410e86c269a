use crossfoot_workbook::fixture;

use super::*;
use crate::wire::convert;

fn with_reader<T>(format: &str, locale: &str, use_it: impl FnOnce(Reader) -> T) -> T {
    let (mut book, cell) = (fixture::workbook("A1: 50").unwrap(), Cell::default());
    book.set_number_format(cell, format);
    use_it(Reader { book: &book, cell, locale: Locale::from_tag(Some(locale)) })
}

fn readings(text: &str, format: &str, locale: &str) -> Vec<Reading> {
    with_reader(format, locale, |reader| reader.expectations(text, &50.0.into()).unwrap())
}

#[test]
fn expectations_are_read_as_people_type_them() {
    let cases = [
        ("1,234.50", "", "1,234.50"),
        ("1.234,50", "en-US", "1,234.50"),
        ("1 234,5", "fr-FR", "1,234.5"),
        ("CHF 1'234.50", "de-CH", "1,234.50"),
        ("12,34,567", "en-IN", "1,234,567"),
        ("$1,200", "en-US", "1,200"),
        ("1,200", "", "1,200 | 1.200"),
        ("1.200 €", "de-DE", "1,200 | 1.200"),
        ("1.200", "es-AR", "1,200 | 1.200"),
        ("1.200", "es-MX", "1.200"),
        ("1.200", "es-PE", "1.200"),
        ("1.200", "es-SV", "1.200"),
        ("1.200", "sv-SE", "1,200 | 1.200"),
        ("1.200", "sw", "1.200"),
        ("1.200", "sw-CD", "1,200 | 1.200"),
        ("1.200", "ur-PK", "1.200"),
        ("0,125", "", "0.125"),
        ("１２．５", "ja", "12.5"),
        ("(300)", "", "-300"),
        ("-$5", "", "-5"),
        ("$(5.25)", "", "-5.25"),
        ("15%", "", "15%"),
        ("1.5e3", "", "1,500"),
        ("3/4/2026", "en-US", "4 March 2026"),
        ("3.4.26", "de-DE", "3 April 2026"),
        ("3/4/2026", "", "3 April 2026 | 4 March 2026"),
        ("25/12/2026", "en-US", "25 December 2026"),
        ("Apr 3, 2026", "en-GB", "3 April 2026"),
        ("100 to 200", "", "between 100 and 200"),
        ("Between -5 and 5", "", "between -5 and 5"),
        (">= 0", "", "at least 0"),
        ("less than $20", "", "less than 20"),
        ("more", "", "more than 50"),
        ("not an error", "", "not an error"),
        ("true", "", "TRUE"),
        ("\"12\"", "", "the text \"12\""),
        ("1,23,4", "", "the text \"1,23,4\""),
        ("inf", "", "the text \"inf\""),
        ("Overdue", "", "the text \"Overdue\""),
    ];
    for (text, locale, wanted) in cases {
        let sentences: Vec<_> =
            readings(text, "", locale).into_iter().map(|r| r.sentence).collect();
        assert_eq!(sentences.join(" | "), wanted, "{text}");
    }
}

#[test]
fn a_typed_value_matches_what_the_cell_would_display_so() {
    let cases = [
        ("44.18", "0.00", 44.175, 44.1749),
        ("712", "0.00", 712.004, 712.01),
        ("44.175", "0.00", 44.1753, 44.18),
        ("15", "0.0%", 0.1504, 0.151),
        ("33.33", "General", 100.0 / 3.0, 33.34),
        ("12.5", "General", 12.5, 12.51),
        ("2026-01-01", "yyyy-mm-dd", 46023.0, 46024.0),
        ("18:00", "h:mm", 0.75, 0.76),
    ];
    for (text, format, matching, other) in cases {
        let expectation =
            convert::expectation(&readings(text, format, "en-US")[0].expected).unwrap();
        assert!(expectation.is_met(&matching.into(), None), "{text}");
        assert!(!expectation.is_met(&other.into(), None), "{text}");
    }
}

#[test]
fn a_scaled_cell_is_asked_about() {
    let values = |text, format| {
        readings(text, format, "en-US").into_iter().map(|r| r.sentence).collect::<Vec<_>>()
    };
    assert_eq!(values("0.15", "0.00%"), ["0.15%", "0.1500"]);
    assert_eq!(values("12", "#,##0,"), ["12", "12,000"]);
}

#[test]
fn an_entry_reads_back_as_its_content() {
    let values = [
        "1.125",
        "0.041666666666666664",
        "-0.004",
        "0",
        "0.07",
        "46023",
        "-3",
        "\"007\"",
        "\"=A1\"",
        "\"'x\"",
        "TRUE",
        "#N/A",
        "",
    ];
    for format in ["General", "0%", "d/m/yy", "h:mm"] {
        for (locale, value) in
            ["en-US", "de-DE", ""].into_iter().flat_map(|l| values.map(|v| (l, v)))
        {
            let content = Content::Value(fixture::value(value));
            with_reader(format, locale, |reader| {
                assert_eq!(reader.content(&reader.entry(&content)).unwrap(), content, "{format}");
            });
        }
    }
}

/// What the formula bar and the cell show after `read`.
fn shown(format: &str, locale: &str, read: impl FnOnce(Reader) -> Result<Entered>) -> [String; 2] {
    let Entered { content, format: new } = with_reader(format, locale, |it| read(it).unwrap());
    let code = new.as_deref().unwrap_or(format);
    let text = match &content {
        Content::Value(value) => format_value(value, code, Default::default()),
        Content::Formula(_) => code.to_owned(),
    };
    [with_reader(code, locale, |reader| reader.entry(&content)), text]
}

#[test]
fn what_is_typed_into_a_grid_shows_as_it_was_typed() {
    for (text, format, locale, bar, cell) in [
        ("1/2/2026", "General", "en-US", "2026-01-02", "1/2/2026"),
        ("1/2/2026", "0.00", "en-GB", "2026-02-01", "01/02/2026"),
        ("1.2.2026", "General", "de-DE", "2026-02-01", "01.02.2026"),
        ("1/2/2026", "d mmmm", "en-US", "2026-01-02", "2 January"),
        ("2026-03-31 6:30 pm", "General", "", "2026-03-31 18:30", "2026-03-31 6:30 PM"),
        ("Jan-26", "General", "en-US", "2026-01-01", "Jan-26"),
        ("March 2026", "General", "en-US", "2026-03-01", "Mar-26"),
        ("12:30", "General", "en-US", "12:30", "12:30"),
        ("12 am", "General", "en-US", "0:00", "12:00 AM"),
        ("37:15", "General", "en-US", "37:15", "37:15:00"),
        ("15%", "General", "en-US", "15%", "15%"),
        ("7.5%", "0.00", "en-US", "7.5%", "7.50%"),
        ("15", "0%", "en-US", "15%", "15%"),
        ("$1,200.50", "General", "en-US", "1200.5", "$1,200.50"),
        ("1,200", "General", "en-US", "1200", "1,200"),
        ("1/4", "0.00", "en-US", "0.25", "0.25"),
        ("-5", "General", "en-US", "-5", "-5"),
        ("'1/2", "General", "en-US", "'1/2", "1/2"),
        ("- see note", "General", "en-US", "- see note", "- see note"),
        ("+44 20 7946", "General", "en-US", "+44 20 7946", "+44 20 7946"),
        ("10 12", "General", "en-US", "10 12", "10 12"),
        ("+f9", "General", "en-US", "=+F9", "General"),
        ("=sum(b1:b3", "General", "en-US", "=SUM(B1:B3)", "General"),
        ("=date(2026,1,2)+1", "General", "en-US", "=DATE(2026,1,2)+1", "m/d/yyyy"),
        ("=TODAY()-DATE(2026,1,2)", "General", "en-US", "=TODAY()-DATE(2026,1,2)", "General"),
    ] {
        assert_eq!(shown(format, locale, |it| it.typed(text)), [bar, cell], "{text}");
    }
    assert_eq!(shown("General", "en-US", |it| it.typed("1/2"))[1], "2-Jan");
}

#[test]
fn pasted_text_is_not_scaled_and_stays_text() {
    for (text, format, cell) in [
        ("0.15", "0%", "15%"),
        ("-B1", "General", "-B1"),
        ("=)", "General", "=)"),
        ("'t", "General", "'t"),
        ("007", "@", "007"),
    ] {
        assert_eq!(shown(format, "en-US", |it| it.pasted(text))[1], cell);
    }
}
