//! How each message changes the state.

mod actions;
mod filtering;
mod input;
mod loading;

use super::App;
use super::app::DialogKind;
use super::message::Message;
use super::pane::Cause;
use crate::fix::Plan;
use crate::fs::Notice;
use crate::output::{Document, Tone, patch};

impl App {
    /// Takes in one message. Returns whether the screen needs drawing.
    pub fn update(&mut self, message: Message) -> bool {
        match message {
            Message::Terminal(event) => return self.on_terminal(event),
            Message::Watch(Notice::Changed(path)) => {
                self.note_change(path);
                return false;
            }
            Message::Watch(Notice::Blind(_)) if self.is_blind => return false,
            Message::Watch(Notice::Blind(cause)) => {
                self.is_blind = true;
                self.say(
                    Tone::Warn,
                    format!("Live reload is off, so press R after an edit: {cause}"),
                );
            }
            Message::Settled => self.follow_changes(),
            Message::Discovered { harness, outline } => {
                self.tabs[harness].outline = Some(outline);
                return harness == self.current;
            }
            Message::Loaded {
                generation,
                harness,
                outcome,
            } => self.on_loaded(generation, harness, outcome),
            Message::Prepared { harness } if harness == self.current && self.is_browsing() => {
                self.refresh(Cause::Reload)
            }
            Message::Prepared { .. } => return false,
            Message::Searched { text, scores } => self.on_searched(&text, scores),
            Message::Reviewed {
                generation,
                outcome,
            } => self.on_reviewed(generation, outcome),
            Message::Highlighted { document, lines } => {
                return self.main.colour(document, &lines) || self.side.colour(document, &lines);
            }
            Message::Planned(Ok(plan)) => self.offer_repair(plan),
            Message::Planned(Err(error)) => self.say(Tone::Bad, error.to_string()),
            Message::Written(Ok(done)) => {
                self.say(Tone::Good, done);
                self.reload();
            }
            Message::Edited(Ok(())) => self.reload(),
            Message::Written(Err(error)) | Message::Edited(Err(error)) => {
                self.say(Tone::Bad, error.to_string());
                self.reload();
            }
        }
        true
    }

    fn offer_repair(&mut self, mut plan: Plan) {
        let Some(repair) = plan.repairs.pop() else {
            let why = match plan.advice.first() {
                Some(advice) => format!("Not repaired: muster {}.", advice.message),
                None => "There is no repair whose meaning is plain. Press e to edit it.".to_owned(),
            };
            self.say(Tone::Warn, why);
            return;
        };
        let mut document = Document::default();
        document
            .line()
            .add(Tone::Accent, self.workspace().short(&repair.before.path));
        document.line().plain(patch::describe(&repair));
        document.gap();
        document.diff(0, &repair.diff());
        self.open_dialog(DialogKind::Repair(Box::new(repair)), document);
    }
}
