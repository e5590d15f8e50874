//! Flags that more than one harness takes, or could. Each is declared once.

use crate::workspace::{Flag, Takes};

pub(crate) static HAS_KEY: Flag = Flag::setting(
    "has-key",
    Takes::Text("PROVIDER"),
    "Assume that a key for this provider is saved. You can give it more than once",
);

pub(crate) static ADD_DIR: Flag = Flag::source(
    "add-dir",
    Takes::Path("DIR"),
    "Also read the agents of the project in DIR. You can give it more than once",
);

pub(crate) static PLUGIN_DIR: Flag = Flag::source(
    "plugin-dir",
    Takes::Path("DIR"),
    "Load the plugin in DIR. You can give it more than once",
);

pub(crate) static MANAGED_DIR: Flag = Flag::source(
    "managed-dir",
    Takes::Path("DIR"),
    "Read the administrator's settings from DIR instead of the system's folder",
);
