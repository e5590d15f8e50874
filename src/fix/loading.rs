//! Edits that may make a Markdown definition load: exact fences, spaces for tabs, and quotes.

use super::edit::{Aim, Edited};
use super::quoting::{self, Comments, QuoteStyle};
use super::reading::KnownKeys;
use crate::text::without_bom;

const FENCE: &str = "---";
const MAX_LINES_ABOVE: usize = 20;
const MAX_HEADER_LINES: usize = 1_000;

/// A file cut at its fences. Each line keeps its own line end.
#[derive(Clone)]
struct Parts<'a> {
    bom: &'a str,
    above: String,
    opening: &'a str,
    header: Vec<String>,
    closing: &'a str,
    body: String,
}

/// The texts that may load where `text` does not, the least intrusive first.
pub(super) fn edits(text: &str, known: &KnownKeys) -> Vec<Edited> {
    let Some(parts) = Parts::of(text) else {
        return Vec::new();
    };
    let mut edits: Vec<Edited> = Vec::new();
    for comments in [Comments::Leave, Comments::QuoteAsText] {
        for style in QuoteStyle::best_for(&parts.header) {
            if let Some(edited) = parts.clone().edited(style, comments, known)
                && !edited.steps.is_empty()
                && edits.iter().all(|earlier| earlier.text != edited.text)
            {
                edits.push(edited);
            }
        }
    }
    edits
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let rest = without_bom(text);
        let lines: Vec<&str> = rest.split_inclusive('\n').collect();
        let opening = lines
            .iter()
            .take(MAX_LINES_ABOVE)
            .take_while(|line| !line.starts_with("```"))
            .position(|line| line.trim() == FENCE)?;
        let below = &lines[opening + 1..];
        let length = below
            .iter()
            .take(MAX_HEADER_LINES)
            .position(|line| line.trim_end() == FENCE)?;

        let above = lines[..opening].concat();
        if introduces_an_example(&above) {
            return None;
        }
        Some(Self {
            bom: &text[..text.len() - rest.len()],
            above,
            opening: lines[opening],
            header: below[..length]
                .iter()
                .map(|&line| line.to_owned())
                .collect(),
            closing: below[length],
            body: below[length + 1..].concat(),
        })
    }

    fn edited(
        mut self,
        style: QuoteStyle,
        comments: Comments,
        known: &KnownKeys,
    ) -> Option<Edited> {
        let mut steps = Vec::new();
        let mut aim = Aim::Loading;
        if self.replace_tabs() {
            steps.push("indent with spaces".to_owned());
        }
        if self.remove_bare_star() {
            steps.push("remove `tools: *`, since no key means all tools".to_owned());
            aim = Aim::Tools;
        }
        steps.extend(quoting::quote_values(
            &mut self.header,
            style,
            comments,
            known,
        )?);
        steps.extend(self.fence_steps());
        Some(Edited {
            text: self.with_exact_fences(),
            steps,
            aim,
        })
    }

    /// Returns whether any line was indented with a tab.
    fn replace_tabs(&mut self) -> bool {
        let mut found = false;
        for line in &mut self.header {
            let tabs = line.len() - line.trim_start_matches('\t').len();
            line.replace_range(..tabs, &"  ".repeat(tabs));
            found |= tabs > 0;
        }
        found
    }

    /// Removes `tools: *`, which YAML takes for an alias with no name. Returns whether it was there.
    fn remove_bare_star(&mut self) -> bool {
        let Some(index) = self.header.iter().position(|line| {
            quoting::key_and_value(line)
                .is_some_and(|(key, value)| key == "tools" && value.trim() == "*")
        }) else {
            return false;
        };
        let next = self.header[index + 1..]
            .iter()
            .find(|line| !line.trim().is_empty());
        let goes_on = next.is_some_and(|line| quoting::key_and_value(line).is_none());
        if goes_on {
            return false;
        }
        self.header.remove(index);
        true
    }

    fn has_text_above(&self) -> bool {
        !self.above.trim().is_empty()
    }

    fn fence_steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        if self.has_text_above() {
            steps.push("move the text above the frontmatter below it".to_owned());
        } else if !self.above.is_empty() {
            steps.push("remove the blank lines above the frontmatter".to_owned());
        }
        if [self.opening, self.closing]
            .iter()
            .any(|fence| fence.trim_end_matches(['\r', '\n']) != FENCE)
        {
            steps.push("remove the white space around a fence".to_owned());
        }
        steps
    }

    /// The whole text, with what stood above the fences moved below them.
    fn with_exact_fences(&self) -> String {
        let line_end = quoting::line_end(self.opening);
        let mut text = [self.bom, FENCE, line_end, &self.header.concat(), FENCE].concat();
        if self.has_text_above() {
            text.push_str(line_end);
            text.push_str(&self.above);
        } else {
            text.push_str(quoting::line_end(self.closing));
        }
        text + &self.body
    }
}

/// Frontmatter inside a comment was switched off, and after an introduction it is an example.
fn introduces_an_example(above: &str) -> bool {
    let is_in_comment = above.rfind("<!--") > above.rfind("-->");
    is_in_comment || above.trim_end().ends_with(':') || above.to_lowercase().contains("example")
}
