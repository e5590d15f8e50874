//! What `--against` compares.

use std::path::Path;
use std::sync::Arc;

use gix::ObjectId;

use super::{Revision, store};
use crate::base::error::{Error, Result};

/// The two sides of a comparison.
pub(crate) struct Sides {
    pub earlier: Arc<Revision>,
    /// `None` is the working tree.
    pub later: Option<Arc<Revision>>,
    /// Whether a merge base was wanted and there is none, as in a shallow clone. The revision itself then stands in.
    pub lacks_merge_base: bool,
}

impl Sides {
    /// Opens the sides of `range` in the repository whose working tree is `root`.
    ///
    /// | `range` | Earlier | Later |
    /// |---|---|---|
    /// | `A` | the merge base of `A` and `HEAD` | the working tree |
    /// | `A...B` | the merge base of `A` and `B` | `B` |
    /// | `A..B` | `A` | `B` |
    pub(crate) fn open(root: &Path, range: &str) -> Result<Self> {
        let repository = store::open(root)?;
        let (from, to, wants_merge_base) = match (range.split_once("..."), range.split_once("..")) {
            (Some((from, to)), _) => (or_head(from), Some(or_head(to)), true),
            (None, Some((from, to))) => (or_head(from), Some(or_head(to)), false),
            (None, None) => (range, None, true),
        };
        let from = resolve(&repository, from)?;
        let to = to.map(|name| resolve(&repository, name)).transpose()?;

        let mut base = None;
        if wants_merge_base && let Some(tip) = to.or_else(|| resolve(&repository, "HEAD").ok()) {
            base = repository
                .merge_base(from, tip)
                .ok()
                .flatten()
                .map(gix::Id::detach);
        }
        let earlier = Revision::of(root, &repository, base.unwrap_or(from), to.is_none())?;
        let later = to
            .map(|commit| Revision::of(root, &repository, commit, false))
            .transpose()?;
        Ok(Self {
            earlier: Arc::new(earlier),
            later: later.map(Arc::new),
            lacks_merge_base: wants_merge_base && base.is_none(),
        })
    }
}

fn or_head(name: &str) -> &str {
    if name.is_empty() { "HEAD" } else { name }
}

/// The commit or tree that a name stands for.
fn resolve(repository: &gix::Repository, name: &str) -> Result<ObjectId> {
    let action = format!("cannot read revision `{name}`");
    let Ok(id) = repository.rev_parse_single(name) else {
        let storage = repository.config_snapshot().string("extensions.refStorage");
        let cause = if storage.is_some_and(|storage| storage.eq_ignore_ascii_case(b"reftable")) {
            "muster cannot read the names in a reftable repository; give the hash that `git merge-base` prints"
        } else {
            "no such branch, tag or commit here"
        };
        return Err(Error::new(format!("{action}: {cause}")));
    };
    let object = id.object().map_err(Error::during(&action))?;
    Ok(object
        .peel_tags_to_end()
        .map_err(Error::during(&action))?
        .id)
}
