//! Shell text as a list of the commands in it. Nothing is run.
//!
//! Branches, loops and functions are not followed: every command counts, and a variable keeps
//! every value that it has been given so far.

use std::collections::HashMap;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::base::limits;

/// Stands in a word for a part that is known only when the command runs.
pub(crate) const UNKNOWN: char = '\u{fffc}';

const MAX_VALUES_OF_A_WORD: usize = 16;

/// What variables may add to one text. Without a limit, `a=$a$a` repeated would fill the memory.
const MAX_SUBSTITUTED_BYTES: usize = 4 << 20;

/// One word, without its quotes and with its variables replaced.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Each text that it may stand for. There is at least one.
    pub values: Vec<String>,
}

/// One program with its arguments.
#[derive(Debug, Default)]
pub(crate) struct Command {
    /// The program comes first. A file that is given with `<` counts as the last argument.
    pub words: Vec<Word>,
    /// The text of its here-document or here-string.
    pub input: Option<String>,
    /// It is the same for commands that a pipe or a substitution joins.
    pub pipeline: usize,
}

/// All that a shell text does.
#[derive(Debug, Default)]
pub(crate) struct Script {
    pub commands: Vec<Command>,
    pub assignments: Vec<(String, Word)>,
    /// Whether it sends output to a file.
    pub writes_files: bool,
    /// Whether the parser gave up on some of it. Each line then counts as a command as well.
    pub has_errors: bool,
}

impl Word {
    fn of(text: impl Into<String>) -> Self {
        Self {
            values: vec![text.into()],
        }
    }

    /// The first text that it may stand for.
    pub(crate) fn text(&self) -> &str {
        &self.values[0]
    }

    fn add_values(&mut self, other: &Self) {
        for value in &other.values {
            if self.values.len() < MAX_VALUES_OF_A_WORD && !self.values.contains(value) {
                self.values.push(value.clone());
            }
        }
    }

    /// Puts `next` after each value.
    fn append(&mut self, next: &Self) {
        let starts = std::mem::take(&mut self.values);
        for start in starts {
            let others: Vec<String> = next.values[1..]
                .iter()
                .map(|end| format!("{start}{end}"))
                .collect();
            self.values.push(start + next.text());
            self.values.extend(others);
        }
        self.values.truncate(MAX_VALUES_OF_A_WORD);
    }
}

impl Command {
    /// The first text of each word.
    pub(crate) fn texts(&self) -> Vec<&str> {
        self.words.iter().map(Word::text).collect()
    }
}

/// The commands in `text`.
///
/// `D=tools; sh "$D/a.sh" $1` gives one command, with the words `sh`, `tools/a.sh` and [`UNKNOWN`].
pub(crate) fn parse(text: &str) -> Script {
    parse_with(text, &[])
}

/// The same, for a text that starts with some variables set.
pub(crate) fn parse_with(text: &str, variables: &[(&str, &str)]) -> Script {
    let known = variables.iter().chain(&[("HOME", "~")]);
    let mut reader = Reader {
        text,
        script: Script::default(),
        variables: known
            .map(|&(name, value)| (name.to_owned(), Word::of(value)))
            .collect(),
        bytes_left: MAX_SUBSTITUTED_BYTES,
        pipeline_end: 0,
    };
    let tree = syntax_tree(text);
    if let Some(tree) = &tree {
        reader.visit_all(tree);
    }
    let mut script = reader.script;
    script.has_errors = tree.is_none_or(|tree| tree.root_node().has_error());
    if script.has_errors {
        script
            .commands
            .extend(text.lines().filter_map(rough_command));
    }
    script
}

/// `None` for a text on which the parser takes too many steps, as it can while recovering from errors.
fn syntax_tree(text: &str) -> Option<Tree> {
    const MAX_PROGRESS_REPORTS: usize = 20_000;
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    let mut reports = 0;
    let mut count_report = |_: &ParseState| {
        reports += 1;
        if reports > MAX_PROGRESS_REPORTS {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut count_report)),
    )
}

/// A line cut at spaces and punctuation, for text that is not valid shell.
fn rough_command(line: &str) -> Option<Command> {
    if line.trim_start().starts_with('#') {
        return None;
    }
    let mut command = Command::default();
    let unquoted = line.replace(['"', '\''], "");
    for word in unquoted.split(|c: char| c.is_whitespace() || "()=<>,;|&`".contains(c)) {
        match word.split_once('/') {
            Some((start, rest)) if start.starts_with('$') => {
                command.words.push(Word::of(format!("{UNKNOWN}/{rest}")));
            }
            _ if word.is_empty() => {}
            _ => command.words.push(Word::of(word)),
        }
    }
    (!command.words.is_empty()).then_some(command)
}

struct Reader<'a> {
    text: &'a str,
    script: Script,
    variables: HashMap<String, Word>,
    bytes_left: usize,
    /// Where the outermost pipeline or command that is being visited ends.
    pipeline_end: usize,
}

impl<'a> Reader<'a> {
    /// Visits the nodes in the order of the text. A cursor needs no stack, however deep they are.
    fn visit_all(&mut self, tree: &Tree) {
        let mut cursor = tree.walk();
        loop {
            self.visit(cursor.node());
            if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    fn visit(&mut self, node: Node) {
        match node.kind() {
            "pipeline" => self.pipeline_end = self.pipeline_end.max(node.end_byte()),
            "command" => self.add_command(node),
            "variable_assignment" => self.assign(node, "name"),
            "for_statement" => self.assign(node, "variable"),
            "file_redirect" => self.redirect(node),
            "heredoc_body" => self.give_input(self.source(node).to_owned()),
            "herestring_redirect" => {
                if let Some(string) = node.named_child(0) {
                    let word = self.expand(string, 0);
                    self.give_input(word.text().to_owned());
                }
            }
            _ => {}
        }
    }

    fn source(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn words_in(&mut self, node: Node, field: &str) -> Vec<Word> {
        let mut cursor = node.walk();
        let children = node.children_by_field_name(field, &mut cursor);
        children.map(|child| self.expand(child, 0)).collect()
    }

    fn add_command(&mut self, node: Node) {
        self.pipeline_end = self.pipeline_end.max(node.end_byte());
        let mut words = self.words_in(node, "name");
        words.extend(self.words_in(node, "argument"));
        if !words.is_empty() {
            self.script.commands.push(Command {
                words,
                input: None,
                pipeline: self.pipeline_end,
            });
        }
    }

    fn assign(&mut self, node: Node, name_field: &str) {
        let Some(name) = node.child_by_field_name(name_field) else {
            return;
        };
        let name = self.source(name);
        for value in self.words_in(node, "value") {
            let known = self.variables.entry(name.to_owned());
            known.or_insert_with(|| value.clone()).add_values(&value);
            self.script.assignments.push((name.to_owned(), value));
        }
    }

    fn redirect(&mut self, node: Node) {
        let operator = self
            .source(node)
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let mut words = self.words_in(node, "destination");
        if !operator.starts_with('<') && !words.is_empty() {
            let target = words.remove(0);
            let is_descriptor = operator.starts_with(">&") && target.text().parse::<u8>().is_ok();
            self.script.writes_files |= !is_descriptor && target.text() != "/dev/null";
        }
        // In `sh 2>/dev/null a.sh`, the parser counts the argument to the redirection.
        if let Some(command) = self.script.commands.last_mut() {
            command.words.extend(words);
        }
    }

    fn give_input(&mut self, input: String) {
        if let Some(command) = self.script.commands.last_mut() {
            command.input = Some(input);
        }
    }

    fn expand(&mut self, node: Node, depth: usize) -> Word {
        let source = self.source(node);
        match node.kind() {
            _ if depth > limits::NESTING => Word::of(UNKNOWN),
            "word" | "number" => Word::of(unescape(source, |_| true)),
            "raw_string" | "ansi_c_string" => {
                Word::of(source.trim_start_matches('$').trim_matches('\''))
            }
            "string" | "concatenation" | "command_name" => self.join_parts(node, depth),
            "string_content" => Word::of(unescape(source, |c| "\"\\$`\n".contains(c))),
            "simple_expansion" | "expansion" => self.substitute(node, depth),
            "array" => {
                let mut items = Word::of("");
                for item in node.named_children(&mut node.walk()) {
                    items.add_values(&self.expand(item, depth + 1));
                }
                items
            }
            _ => Word::of(UNKNOWN),
        }
    }

    fn join_parts(&mut self, node: Node, depth: usize) -> Word {
        let mut word = Word::of("");
        let mut done = node.start_byte();
        for part in node.children(&mut node.walk()) {
            // The line ends inside a string belong to none of its parts.
            word.append(&Word::of(
                self.text.get(done..part.start_byte()).unwrap_or_default(),
            ));
            done = part.end_byte();
            if part.is_named() {
                word.append(&self.expand(part, depth + 1));
            }
        }
        word
    }

    /// The values of `$NAME` or `${NAME}`, with the default of `${NAME:-default}` among them.
    fn substitute(&mut self, node: Node, depth: usize) -> Word {
        let inside = self.source(node).trim_start_matches(['$', '{']);
        let after_name = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &inside[..inside.len() - after_name.len()];

        let mut word = Word::of(UNKNOWN);
        // Operators such as `%` and `/` make something else of the value.
        if !after_name.starts_with(['%', '#', '/'])
            && let Some(known) = self.variables.get(name)
            && let Some(left) = self.bytes_left.checked_sub(size_of_word(known))
        {
            self.bytes_left = left;
            word = known.clone();
        }
        if after_name.trim_start_matches(':').starts_with(['-', '='])
            && let Some(default) = node.named_child(1)
        {
            word.add_values(&self.expand(default, depth + 1));
        }
        word
    }
}

fn size_of_word(word: &Word) -> usize {
    word.values
        .iter()
        .map(|value| value.len() + size_of::<String>())
        .sum()
}

/// Removes each backslash that stands before a character for which `is_special` holds.
fn unescape(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let escaped = characters.next_if(|&next| c == '\\' && is_special(next));
        plain.push(escaped.unwrap_or(c));
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each command on a line, with `?` for what is unknown and `|` between a word's values.
    fn commands(text: &str) -> String {
        let mut lines = Vec::new();
        for command in parse(text).commands {
            let words: Vec<String> = command
                .words
                .iter()
                .map(|word| word.values.join("|"))
                .collect();
            lines.push(words.join(" ").replace(UNKNOWN, "?"));
        }
        lines.join("\n")
    }

    #[test]
    fn words_lose_their_quotes_and_gain_their_values() {
        for (text, expected) in [
            (r#"sh "a b"/'c'\ d # e.sh"#, "sh a b/c d"),
            (r#"D=tools; sh "$D/a.sh" $1"#, "sh tools/a.sh ?"),
            (r#"for f in a b; do sh "$f"; done"#, "sh a|b"),
            (r#"sh ${S:-a.sh}"#, "sh ?|a.sh"),
            (r#""$(dirname "$0")/a""#, "?/a\ndirname ?"),
            ("sh 2>/dev/null < a", "sh a"),
            ("$HOME/a", "~/a"),
        ] {
            assert_eq!(commands(text), expected, "{text}");
        }
    }

    #[test]
    fn only_output_to_a_file_is_writing() {
        assert!(parse("ls > out").writes_files);
        assert!(!parse("ls 2>/dev/null 2>&1 < in").writes_files);
    }

    #[test]
    fn text_that_is_not_shell_still_gives_its_words() {
        let text = "if (Test-Path x) { & $Root/a.ps1 }";
        assert!(parse(text).has_errors);
        assert!(commands(text).contains("?/a.ps1"));
    }

    #[test]
    fn doubling_a_variable_stops_at_the_limit() {
        let script = parse(&format!("a=xxxxxxxx\n{}", "a=$a$a$a$a\n".repeat(200)));
        let bytes: usize = script
            .assignments
            .iter()
            .map(|(_, word)| size_of_word(word))
            .sum();
        assert!(bytes < 40 * MAX_SUBSTITUTED_BYTES, "{bytes}");
    }
}
