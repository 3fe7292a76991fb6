//! What the player and the benchmark report share: one file that asks the network for nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Caption, numbering::SIGNATURE};

/// Makes the browser refuse network requests, whatever text the page was given.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub(in crate::cli) fn page(caption: &Caption, styles: &[&'static str], body: &Markup) -> String {
    let page = html! {
        (DOCTYPE) (PreEscaped(SIGNATURE))
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (caption.title) }
                style {
                    (PreEscaped(include_str!("page.css")))
                    @for style in styles { (PreEscaped(style)) }
                }
            }
            body {
                main {
                    header {
                        h1 { (caption.title) }
                        p { (caption.facts) }
                        @for (heading, text) in &caption.notes {
                            p class="note" { b { (heading) ":" } " " (text) }
                        }
                    }
                    (body)
                }
            }
        }
    };
    page.into_string() + "\n"
}
