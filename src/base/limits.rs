//! muster's own limits. A file past one is `unchecked`: the harness's verdict on it is not known.

const MIB: u64 = 1 << 20;

/// One definition, skill, settings file or script.
pub(crate) const FILE_BYTES: u64 = 8 * MIB;
/// A harness's own store or muster's approval record, which a workspace cannot supply.
pub(crate) const STORE_BYTES: u64 = 256 * MIB;
/// All the files read for one workspace.
pub(crate) const TOTAL_BYTES: u64 = 256 * MIB;
/// Files and folders under one source.
pub(crate) const FILE_COUNT: usize = 50_000;
/// Levels of folders under one source.
pub(crate) const FOLDER_DEPTH: usize = 32;

/// One YAML document or frontmatter.
pub(crate) const YAML_BYTES: usize = MIB as usize;
/// The YAML scanner's time grows with open brackets times length, so both are bounded before it starts.
pub(crate) const YAML_BRACKETS: usize = 1_000;
pub(crate) const YAML_BRACKETS_TIMES_BYTES: usize = 60_000_000;
/// Values in one JSON or TOML file.
pub(crate) const VALUES: usize = 500_000;
/// Levels of lists and mappings inside one another.
pub(crate) const NESTING: usize = 64;
/// What aliases may add to a document, at [`NODE_BYTES`] a node plus its text.
pub(crate) const EXPANSION_BYTES: usize = MIB as usize;
pub(crate) const NODE_BYTES: usize = 16;

/// Keys, tools, skills, hooks or servers in one definition, settings file or skill.
pub(crate) const LIST_ITEMS: usize = 1_000;
/// Workspace scripts followed from one command, through scripts that name others.
pub(crate) const SCRIPTS_PER_COMMAND: usize = 5_000;
/// Files and folders in a whole workspace that a review searches for subprojects.
pub(crate) const WORKSPACE_NAMES: usize = 2_000_000;
/// Findings of one kind listed for one file's text. The last one counts the rest.
pub(crate) const TEXT_FINDINGS: usize = 20;

/// Lines of one text that are shown. The rest are counted.
pub(crate) const SHOWN_LINES: usize = 50_000;
