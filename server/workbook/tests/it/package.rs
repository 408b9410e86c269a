//! Files made by hand, for what libraries do not write.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

pub fn zip(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let part = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().to_owned(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(part).collect()
}

pub fn part(bytes: &[u8], name: &str) -> Option<String> {
    let (_, bytes) = unzip(bytes).into_iter().find(|part| part.0 == name)?;
    String::from_utf8(bytes).ok()
}

/// A workbook with one sheet, `S`. Each of `related` is a kind of part and its text.
pub fn xlsx(settings: &str, sheet: &str, related: &[(&str, &str)]) -> Vec<u8> {
    let workbook = format!(
        r#"<workbook><fileVersion/><sheets><sheet name="S" r:id="worksheet"/></sheets>{settings}</workbook>"#
    );
    let all: Vec<_> = [("worksheet", sheet)].into_iter().chain(related.iter().copied()).collect();
    let links: Vec<_> = (all.iter())
        .map(|(kind, _)| {
            format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}.xml"/>"#)
        })
        .collect();
    let links = format!("<Relationships>{}</Relationships>", links.concat());
    let names: Vec<_> = all.iter().map(|(kind, _)| format!("xl/{kind}.xml")).collect();
    let mut parts = vec![
        ("xl/workbook.xml", workbook.as_str()),
        ("xl/_rels/workbook.xml.rels", &links),
        ("xl/_rels/worksheet.xml.rels", &links),
    ];
    parts.extend(names.iter().zip(&all).map(|(name, (_, text))| (name.as_str(), *text)));
    zip(&parts)
}

pub fn with_rows(rows: &str) -> Vec<u8> {
    xlsx("", &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"), &[])
}
