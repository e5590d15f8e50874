//! What muster knows of common programs, from `assets/programs.json`.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

/// The table.
pub(crate) static PROGRAMS: LazyLock<Programs> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/programs.json"))
        .expect("the embedded table of programs is well formed")
});

/// Programs by what they do.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Programs {
    read_only: Phrases,
    /// Flags with which a program that only reads would write a file or run another.
    flags_that_do_more: Vec<String>,
    pub changes_files: Phrases,
    pub runs_any_program: Phrases,
    pub reaches_any_host: Phrases,
    /// Programs besides interpreters and build tools that run whatever their arguments name.
    launchers: Phrases,
    /// Words after a launcher, such as `run`, that still leave open what is run.
    pub launching_words: Phrases,
    /// Flags whose value is the folder to work in.
    pub folder_flags: Phrases,
    interpreters: Vec<Interpreter>,
    /// Programs that run the scripts of a `package.json`.
    pub package_managers: Phrases,
    build_tools: Vec<BuildTool>,
}

/// A list of words, or of words with those that follow them, such as `git status`.
#[derive(Default, Deserialize)]
pub(crate) struct Phrases(Vec<String>);

/// Programs that run a file of one language.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Interpreter {
    pub language: Language,
    programs: Phrases,
    /// Flags whose value is code, in lower case.
    pub code_flags: Phrases,
    extensions: Phrases,
}

/// Programs that run whatever the workspace tells them to.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuildTool {
    programs: Phrases,
    /// Its files that hold shell commands.
    #[serde(default)]
    pub recipes: Vec<String>,
    /// Its other files that can make it run something.
    #[serde(default)]
    pub settings: Vec<String>,
}

/// How a file is searched for the names of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Language {
    Shell,
    /// PowerShell or a batch file.
    WindowsShell,
    Python,
    /// TypeScript too.
    JavaScript,
    /// Some other code, of which only the strings are read.
    Other,
    /// A Makefile or the like, whose lines are shell commands.
    Recipes,
    /// A build tool's settings, which are watched and not searched.
    Settings,
}

impl Phrases {
    /// Whether the list has exactly this entry.
    pub(crate) fn has(&self, word: &str) -> bool {
        self.0.iter().any(|known| known == word)
    }

    /// Whether a command starts with one of the entries.
    pub(crate) fn starts(&self, words: &[&str]) -> bool {
        self.0.iter().any(|phrase| {
            let mut given = words.iter();
            phrase.split(' ').all(|word| given.next() == Some(&word))
        })
    }
}

impl Programs {
    /// Whether a command is known to change nothing. A program that is given by its path is not known.
    pub(crate) fn only_reads(&self, words: &[&str]) -> bool {
        let mut flags = words.iter().filter_map(|word| word.split('=').next());
        let does_more = flags.any(|flag| self.flags_that_do_more.iter().any(|known| known == flag));
        let sorts_into_file =
            words.first() == Some(&"sort") && words.iter().any(|word| word.starts_with("-o"));
        self.read_only.starts(words) && !does_more && !sorts_into_file
    }

    /// The interpreter that a word names. A version at its end, as in `python3.12`, does not count.
    pub(crate) fn interpreter(&self, word: &str) -> Option<&Interpreter> {
        let name = program_name(word);
        let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        self.interpreters
            .iter()
            .find(|known| known.programs.has(&name) || known.programs.has(unversioned))
    }

    /// The build tool that a word names.
    pub(crate) fn build_tool(&self, word: &str) -> Option<&BuildTool> {
        let name = program_name(word);
        self.build_tools
            .iter()
            .find(|tool| tool.programs.has(&name))
    }

    /// Whether a program runs whatever its arguments name.
    pub(crate) fn is_launcher(&self, word: &str) -> bool {
        let name = program_name(word);
        self.launchers.has(&name)
            || self.package_managers.has(&name)
            || self.interpreter(word).is_some()
            || self.build_tool(word).is_some()
    }

    /// The language of a file, if its name says that it is a program.
    pub(crate) fn language_of(&self, path: &Path) -> Option<Language> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        let interpreter = self
            .interpreters
            .iter()
            .find(|known| known.extensions.has(&extension))?;
        Some(interpreter.language)
    }
}

/// A program's name without its folder or a Windows ending: `C:\bin\Node.exe` gives `node`.
pub(crate) fn program_name(word: &str) -> String {
    let name = word
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(word)
        .to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((stem, "exe" | "cmd")) => stem.to_owned(),
        _ => name,
    }
}
