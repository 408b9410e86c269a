//! Checks a manifest without a network. Microsoft's own validator uploads the file.

use std::collections::{HashMap, HashSet};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::icons;

/// The order that Office demands of each element's children; `!` marks those it requires.
const CHILDREN: [(&str, &str); 11] = [
    (
        "OfficeApp",
        "Id! AlternateId Version! ProviderName! DefaultLocale! DisplayName! Description! IconUrl \
         HighResolutionIconUrl SupportUrl AppDomains Hosts Requirements DefaultSettings! \
         Permissions! Dictionary VersionOverrides ExtendedOverrides",
    ),
    ("VersionOverrides", "Description Requirements Hosts! Resources!"),
    ("Host", "Runtimes AllFormFactors DesktopFormFactor"),
    ("DesktopFormFactor", "GetStarted FunctionFile ExtensionPoint!"),
    ("Group", "Label! Icon! Control!"),
    ("Control", "Label! Supertip! Icon Action Items Enabled"),
    ("OfficeMenu", "Control!"),
    ("Items", "Item!"),
    ("Item", "Label! Supertip! Icon Action! Enabled"),
    ("Supertip", "Title! Description!"),
    ("Resources", "Images Urls ShortStrings LongStrings"),
];

const LONGEST_ID: usize = 32;

#[derive(Default)]
struct Element {
    name: String,
    attributes: HashMap<String, String>,
    children: Vec<Element>,
}

impl Element {
    fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    fn descendants(&self) -> Vec<&Element> {
        self.children.iter().flat_map(|child| [vec![child], child.descendants()].concat()).collect()
    }
}

/// What Office would object to: element order, resource ids, icon sizes and URLs.
pub fn check(xml: &str) -> Vec<String> {
    let document = match parse(xml) {
        Ok(document) => document,
        Err(error) => return vec![format!("the XML is malformed: {error}")],
    };
    let elements = document.descendants();
    let resources: HashMap<&str, &str> =
        elements.iter().filter_map(|e| e.get("id").zip(e.get("DefaultValue"))).collect();
    let mut problems = Vec::new();
    if document.children.first().is_none_or(|root| root.name != "OfficeApp") {
        problems.push("the root is not OfficeApp".to_owned());
    }
    problems.extend(check_runtime(&elements));
    let mut ids = HashSet::new();
    for element in elements {
        let repeated = element.get("id").filter(|&id| !ids.insert(id));
        problems.extend(repeated.map(|id| format!("the id {id} is used twice")));
        problems.extend(check_children(element));
        problems.extend(check_value(element, &resources));
    }
    problems
}

/// Commands share the pane's runtime only if all name the same page, and no pane has an id.
fn check_runtime(elements: &[&Element]) -> Option<String> {
    let runtime = elements.iter().find(|element| element.name == "Runtime")?;
    let strays = |element: &&&Element| match element.name.as_str() {
        "FunctionFile" | "SourceLocation" => {
            element.get("resid").is_some_and(|page| Some(page) != runtime.get("resid"))
        }
        "Runtime" => element.get("lifetime") != Some("long"),
        name => name == "TaskpaneId",
    };
    elements
        .iter()
        .find(strays)
        .map(|element| format!("{} breaks the shared runtime", element.name))
}

fn check_children(element: &Element) -> Option<String> {
    let (parent, order) = CHILDREN.iter().find(|(name, _)| *name == element.name)?;
    let mut children = element.children.iter().peekable();
    for entry in order.split_whitespace() {
        let name = entry.trim_end_matches('!');
        let found = std::iter::from_fn(|| children.next_if(|child| child.name == name)).count();
        if found == 0 && entry.ends_with('!') {
            return Some(format!("{parent} lacks {name}, or has it out of order"));
        }
    }
    children.next().map(|child| format!("{} is out of place in {parent}", child.name))
}

fn check_value(element: &Element, resources: &HashMap<&str, &str>) -> Option<String> {
    let value = match element.get("resid") {
        Some(id) if id.len() > LONGEST_ID => {
            return Some(format!("the resource id {id} has more than {LONGEST_ID} characters"));
        }
        Some(id) => match resources.get(id) {
            Some(value) => value,
            None => return Some(format!("there is no resource {id}")),
        },
        None => element.get("DefaultValue").or(element.get("Url"))?,
    };
    let name = element.name.as_str();
    let is_url =
        name.ends_with("Url") || matches!(name, "Image" | "SourceLocation" | "ExtendedOverrides");
    if is_url && !value.starts_with("https://") {
        return Some(format!("the URL of {name} is not HTTPS"));
    }
    let side = match name {
        "IconUrl" => 32,
        "HighResolutionIconUrl" => 64,
        _ => element.get("size")?.parse().ok()?,
    };
    let png = value.rsplit_once("/icons/").and_then(|(_, file)| icons::icon(file));
    (png.and_then(icons::size) != Some((side, side)))
        .then(|| format!("{value} is not an icon of {side} pixels"))
}

fn parse(xml: &str) -> Result<Element, quick_xml::Error> {
    let mut reader = Reader::from_str(xml);
    let (mut current, mut parents) = (Element::default(), Vec::new());
    loop {
        match reader.read_event()? {
            Event::Start(tag) => parents.push(std::mem::replace(&mut current, element(&tag)?)),
            Event::Empty(tag) => current.children.push(element(&tag)?),
            Event::End(_) => {
                let closed = std::mem::replace(&mut current, parents.pop().unwrap_or_default());
                current.children.push(closed);
            }
            Event::Eof => return Ok(current),
            _ => {}
        }
    }
}

fn element(tag: &BytesStart) -> Result<Element, quick_xml::Error> {
    let mut element = Element { name: tag.local_name().as_ref().to_owned(), ..Element::default() };
    for attribute in tag.attributes() {
        let attribute = attribute?;
        element.attributes.insert(attribute.key.as_ref().to_owned(), attribute.value.into_owned());
    }
    Ok(element)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest;

    #[test]
    fn our_manifest_passes_and_carries_the_port_and_token() {
        let xml = manifest(4455, "abc123");
        assert_eq!(check(&xml), [""; 0]);
        assert_eq!(xml.matches("https://localhost:4455/excel.html#token=abc123\"").count(), 2);
        assert!(!xml.contains('{'));
    }

    #[test]
    fn every_command_has_a_shortcut_of_its_own() {
        let shortcuts: serde_json::Value = serde_json::from_str(crate::SHORTCUTS).unwrap();
        let all = |list: &str, path: &str| -> HashSet<&str> {
            let entries = shortcuts[list].as_array().unwrap().iter();
            entries.map(|entry| entry.pointer(path).unwrap().as_str().unwrap()).collect()
        };
        let actions = all("actions", "/id");
        assert_eq!(all("shortcuts", "/action"), actions);
        assert_eq!(all("shortcuts", "/key/default").len(), actions.len());
        let xml = manifest(1, "t");
        let functions = xml.split("<FunctionName>").skip(1).map(|rest| rest.split('<').next());
        let functions: HashSet<&str> = functions.flatten().chain(["showPane"]).collect();
        assert_eq!(functions, actions);
    }

    #[test]
    fn each_kind_of_mistake_is_named() {
        let cases = [
            ("<ProviderName>Crossfoot</ProviderName>", "", "OfficeApp lacks ProviderName"),
            ("</Permissions>", "</Permissions><Hosts/>", "Hosts is out of place in OfficeApp"),
            ("<Label resid=\"Name\"/>", "<Label resid=\"Nmae\"/>", "there is no resource Nmae"),
            ("icon-80.png", "icon-64.png", "is not an icon of 80 pixels"),
            ("https://localhost:1/excel", "http://localhost:1/excel", "is not HTTPS"),
            ("OpenTip", "AVeryLongNameForTheTipOfTheButton", "more than 32 characters"),
            ("https://localhost:1/shortcuts", "http://localhost:1/shortcuts", "is not HTTPS"),
            ("<FunctionFile resid=\"Pane", "<FunctionFile resid=\"Name", "the shared runtime"),
            ("Crossfoot.Menu.Right", "Crossfoot.Right", "Crossfoot.Right is used twice"),
            ("</Supertip>", "</Tip>", "malformed"),
        ];
        for (from, to, complaint) in cases {
            let problems = check(&manifest(1, "t").replace(from, to));
            assert!(problems.iter().any(|p| p.contains(complaint)), "{complaint}: {problems:?}");
        }
    }
}
