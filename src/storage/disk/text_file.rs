//! The frame of a checkpoint's text: a heading with the format's version, the search's identity, a
//! blank line, a body, and a checksum of all that.

use xxhash_rust::xxh3::xxh3_64;

use crate::storage::identity::Identity;

pub(crate) struct Format {
    /// The first line, up to the version.
    pub(crate) heading: &'static str,
    pub(crate) version: u32,
}

impl Format {
    pub(crate) fn write(&self, identity: &Identity, body: &str) -> String {
        let text = format!("{}{}\n{}\n{body}", self.heading, self.version, identity.text());
        format!("{text}checksum {:016x}\n", xxh3_64(text.as_bytes()))
    }

    /// The identity, and what `parse` makes of the body. Fails with a clause about the folder.
    pub(crate) fn read<T>(
        &self,
        bytes: &[u8],
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<(Identity, T), String> {
        let damaged = |cause| format!("is damaged: its checkpoint file {cause}");
        let text = String::from_utf8_lossy(bytes);
        let version = |line: &str| line.strip_prefix(self.heading)?.parse::<u32>().ok();
        match text.lines().next().and_then(version) {
            None => return Err(damaged("does not begin as one")),
            Some(other) if other != self.version => {
                let own = self.version;
                return Err(format!(
                    "has a checkpoint of format {other}, and this version reads format {own}"
                ));
            }
            Some(_) => {}
        }
        let is_intact =
            |(text, sum): &(&str, &str)| *sum == format!("{:016x}\n", xxh3_64(text.as_bytes()));
        let (text, _) = text
            .rsplit_once("checksum ")
            .filter(is_intact)
            .ok_or_else(|| damaged("fails its checksum"))?;
        let parts = text.split_once("\n\n").and_then(|(heading, body)| {
            Some((Identity::from_text(&format!("{}\n", heading.split_once('\n')?.1)), parse(body)?))
        });
        parts.ok_or_else(|| damaged("makes no sense"))
    }
}
