//! Turns a conversation into the text that a model was trained on.

use julia_xla_examples::{Outcome, hub};
use minijinja::{Environment, Error, ErrorKind, context};
use serde::Serialize;
use serde_json::Value as Json;

#[derive(Serialize)]
pub struct Message {
    pub role: &'static str,
    pub content: String,
}

pub struct Template {
    environment: Environment<'static>,
    settings: Json,
}

impl Template {
    pub fn of(model: &str) -> Outcome<Self> {
        let settings: Json = hub::json(model, "tokenizer_config.json")?;
        let source = match hub::fetch_if_present(model, "chat_template.jinja")? {
            Some(path) => std::fs::read_to_string(path)?,
            None => default_template(&settings["chat_template"])
                .ok_or(format!("{model} has no chat template; --raw continues a text"))?
                .to_owned(),
        };
        // These are the settings of `transformers`, for which templates are written.
        let mut environment = Environment::new();
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("raise_exception", |message: String| {
            Err::<(), _>(Error::new(ErrorKind::InvalidOperation, message))
        });
        environment.add_function("strftime_now", |format: &str| {
            jiff::fmt::strtime::format(format, &jiff::ZonedDateTime::now())
                .map_err(|cause| Error::new(ErrorKind::InvalidOperation, cause.to_string()))
        });
        environment.add_global("tools", ());
        environment.add_global("documents", ());
        environment.add_template_owned("chat", source)?;
        Ok(Self { environment, settings })
    }

    pub fn render(&self, messages: &[Message]) -> Outcome<String> {
        let token = |name: &str| {
            self.settings[name]
                .get("content")
                .unwrap_or(&self.settings[name])
                .as_str()
                .unwrap_or("")
        };
        let (bos_token, eos_token) = (token("bos_token"), token("eos_token"));
        let values = context! { messages, bos_token, eos_token, add_generation_prompt => true };
        Ok(self.environment.get_template("chat")?.render(values)?)
    }
}

/// The setting is one template, or a list of named ones.
fn default_template(setting: &Json) -> Option<&str> {
    let listed =
        || setting.as_array()?.iter().find(|it| it["name"] == "default")?["template"].as_str();
    setting.as_str().or_else(listed)
}
