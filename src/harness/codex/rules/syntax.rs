//! Reads the part of Starlark that `.rules` files use in practice: calls whose arguments are literals.
//!
//! Such a file is a program. muster runs nothing, so anything more is undecided, and never passed.

use crate::base::limits;
use crate::format::{Node, ParseError, Value};
use crate::text::Position;

/// One call at the top of a file.
pub(super) struct Call<'a> {
    pub function: &'a str,
    pub line: usize,
    /// Each has its name, unless it is given by position.
    pub arguments: Vec<(Option<&'a str>, Node)>,
}

type Parsed<T> = Result<T, ParseError>;

/// The calls in a file.
///
/// `prefix_rule(["git", "status"], decision = "allow")` gives one call, with a list and a named text.
pub(super) fn calls(text: &str) -> Parsed<Vec<Call<'_>>> {
    let mut reader = Reader {
        text,
        rest: text,
        line: 1,
        values: 0,
    };
    if text.starts_with('\u{feff}') {
        return Err(reader.error(
            "the file starts with a byte order mark",
            "save it as UTF-8 without one",
        ));
    }
    // Starlark drops one inside a string, so it could disguise a program's name.
    if text
        .split('\r')
        .skip(1)
        .any(|after| !after.starts_with('\n'))
    {
        return Err(ParseError::Undecided(
            "the file holds a carriage return that ends no line".to_owned(),
        ));
    }
    let mut calls = Vec::new();
    while !reader.rest.is_empty() {
        let line = reader.rest.split('\n').next().unwrap_or_default();
        if !line.trim_ascii().is_empty() && !line.trim_ascii_start().starts_with('#') {
            if line.starts_with([' ', '\t']) {
                return Err(reader.error("a rule is indented", "start it at the left margin"));
            }
            calls.push(reader.call()?);
        }
        reader.finish_line()?;
    }
    Ok(calls)
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    line: usize,
    /// How many values have been read.
    values: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, cause: &'static str, fix: &'static str) -> ParseError {
        ParseError::syntax(
            Position::of(self.text, self.text.len() - self.rest.len()),
            cause,
            fix,
        )
    }

    /// The error for whatever comes next. Only the end of the file is certainly wrong.
    fn unexpected(&self) -> ParseError {
        if self.rest.is_empty() {
            return self.error(
                "the file ends inside a rule",
                "close its quotes and brackets",
            );
        }
        ParseError::Undecided(format!(
            "line {} is not a plain rule, and muster does not run Starlark",
            self.line
        ))
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn take(&mut self, prefix: &str) -> bool {
        let is_there = self.rest.starts_with(prefix);
        if is_there {
            self.advance(prefix.len());
        }
        is_there
    }

    fn take_while(&mut self, holds: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.len() - self.rest.trim_start_matches(holds).len())
    }

    fn finish_line(&mut self) -> Parsed<()> {
        self.take_while(|c| " \t\r".contains(c));
        if self.take("#") {
            self.take_while(|c| c != '\n');
        }
        if self.take("\n") || self.rest.is_empty() {
            return Ok(());
        }
        Err(self.unexpected())
    }

    /// Passes the white space and comments between the parts of a call.
    fn skip_space(&mut self) -> Parsed<()> {
        loop {
            self.take_while(|c| " \r\n".contains(c));
            if self.rest.starts_with('\t') {
                return Err(self.error(
                    "a rule holds a tab, which Starlark does not allow",
                    "use spaces",
                ));
            }
            if !self.take("#") {
                return Ok(());
            }
            self.take_while(|c| c != '\n');
        }
    }

    fn name(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    fn call(&mut self) -> Parsed<Call<'a>> {
        let line = self.line;
        let function = self.name();
        self.take_while(|c| c == ' ');
        if !self.take("(") {
            return Err(self.unexpected());
        }
        let arguments = self.sequence(")", Self::argument)?;
        Ok(Call {
            function,
            line,
            arguments,
        })
    }

    /// Items with commas between them, up to and including `closing`.
    fn sequence<T>(
        &mut self,
        closing: &str,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        loop {
            self.skip_space()?;
            if self.take(closing) {
                return Ok(items);
            }
            items.push(item(self)?);
            self.skip_space()?;
            if !self.take(",") && !self.rest.starts_with(closing) {
                return Err(self.unexpected());
            }
        }
    }

    fn argument(&mut self) -> Parsed<(Option<&'a str>, Node)> {
        let name = self.name();
        if name.is_empty() {
            return Ok((None, self.value(0)?));
        }
        self.skip_space()?;
        if !self.take("=") {
            return Err(self.unexpected());
        }
        self.skip_space()?;
        Ok((Some(name), self.value(0)?))
    }

    fn value(&mut self, depth: usize) -> Parsed<Node> {
        self.values += 1;
        if depth > limits::NESTING || self.values > limits::VALUES {
            let cause = "the file is past muster's limits on nesting or on the number of values";
            return Err(ParseError::Undecided(cause.to_owned()));
        }
        if self.take("[") {
            let items = self.sequence("]", |reader| reader.value(depth + 1))?;
            return Ok(Node::new(Value::List(items)));
        }
        for quote in ["\"\"\"", "'''", "\"", "'"] {
            if self.take(quote) {
                return Ok(Node::new(Value::Text(self.string(quote)?)));
            }
        }
        Err(self.unexpected())
    }

    /// The rest of a string that was opened with `quote`.
    fn string(&mut self, quote: &str) -> Parsed<String> {
        let mut text = String::new();
        while !self.take(quote) {
            let mut next = self.rest.chars();
            let (decoded, length) = match (next.next(), next.next()) {
                (Some('\n'), _) if quote.len() == 1 => {
                    return Err(
                        self.error("a string is not closed on its line", "close its quotes")
                    );
                }
                (Some('\\'), Some('n')) => ('\n', 2),
                (Some('\\'), Some('t')) => ('\t', 2),
                (Some('\\'), Some('r')) => ('\r', 2),
                (Some('\\'), Some(c @ ('\\' | '"' | '\''))) => (c, 2),
                // Other escapes could spell a program's name, so they are not guessed at.
                (Some('\\'), Some(c)) if c.is_ascii_digit() || "abfvxuU\r\n".contains(c) => {
                    return Err(self.unexpected());
                }
                (Some(c), _) => (c, c.len_utf8()),
                (None, _) => return Err(self.unexpected()),
            };
            text.push(decoded);
            self.advance(length);
        }
        Ok(text)
    }
}
