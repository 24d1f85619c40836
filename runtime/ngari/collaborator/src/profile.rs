//! One credential profile: seven keys, a line each. No error repeats what a file holds.

use std::collections::BTreeMap;

use jiff::Timestamp;
use ngari_vault::VaultPath;
use ngari_vault_api::rules::canonical_base;
use serde::Serialize;

const KEYS: [&str; 7] = [
    "NABU_PROFILE_VERSION",
    "NABU_API_BASE_URL",
    "NABU_SHARED_SPACE_ID",
    "NABU_ROOT_PATH",
    "NABU_PERMISSIONS",
    "NABU_ACCESS_TOKEN_EXPIRES_AT",
    "NABU_ACCESS_TOKEN",
];

#[derive(Clone, Serialize)]
pub struct Profile {
    pub base: String,
    pub space: String,
    pub root: String,
    pub writes: bool,
    pub expires_at: Timestamp,
    #[serde(skip)]
    pub(crate) token: String,
}

fn is_made_of(text: &str, marks: &[u8]) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || marks.contains(&it))
}

impl Profile {
    /// In the order of the keys. The space's id becomes a file's name, so it is only a plain word.
    pub(crate) fn from_values(
        [version, base, space, root, permissions, expires_at, token]: [&str; 7],
    ) -> Result<Self, String> {
        let (base, root) = (canonical_base(base), VaultPath::parse(root).ok());
        let holds = [
            version == "2",
            base.is_some(),
            is_made_of(space, b"_-") && space.len() <= 200,
            root.is_some(),
            matches!(permissions, "read" | "read,write"),
            expires_at.parse::<Timestamp>().is_ok(),
            is_made_of(token, b"._~+/=-"),
        ];
        if let Some((key, _)) = KEYS.iter().zip(holds).find(|(_, holds)| !holds) {
            return Err(format!("its {key} is missing or malformed"));
        }
        Ok(Self {
            base: base.unwrap_or_default(),
            space: space.into(),
            root: root.map(|it| it.to_string()).unwrap_or_default(),
            writes: permissions != "read",
            expires_at: expires_at.parse().unwrap_or_default(),
            token: token.into(),
        })
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut values = BTreeMap::new();
        for (number, line) in
            (1..).zip(text.trim_start_matches('\u{FEFF}').lines()).filter(|it| !it.1.is_empty())
        {
            let (key, value) = line
                .split_once('=')
                .filter(|it| KEYS.contains(&it.0))
                .ok_or(format!("its line {number} has no known key"))?;
            if values.insert(key, value).is_some() {
                return Err(format!("it has {key} twice"));
            }
        }
        Self::from_values(KEYS.map(|key| values.get(key).copied().unwrap_or_default()))
    }

    pub(crate) fn to_text(&self) -> String {
        let (permissions, expires_at) =
            (if self.writes { "read,write" } else { "read" }, format!("{:.3}", self.expires_at));
        let values =
            ["2", &self.base, &self.space, &self.root, permissions, &expires_at, &self.token];
        KEYS.iter().zip(values).map(|(key, value)| format!("{key}={value}\n")).collect()
    }

    /// By whole names.
    pub(crate) fn holds(&self, path: &VaultPath) -> bool {
        path.as_str()
            .strip_prefix(&self.root)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_seven_keys_pass_each_once_and_no_error_shows_the_token() {
        let values = [
            "2",
            "https://box.example/base",
            "space_1",
            "a/b",
            "read",
            "2030-01-01T00:00:00.000Z",
            "sesame",
        ];
        let good = Profile::from_values(values).unwrap().to_text();
        assert_eq!(
            Profile::parse(&format!("\u{FEFF}{}", good.replace('\n', "\r\n"))).unwrap().to_text(),
            good
        );
        for bad in [
            format!("{good}NABU_ROOT_PATH=a\n"),
            format!("{good}NABU_PROFILE_ID=a\n"),
            format!("{good}sesame\n"),
            good.replace("NABU_ROOT_PATH=a/b\n", ""),
            good.replace("https:", "http:"),
            good.replace("space_1", "../x"),
            good.replace("a/b", "../b"),
            good.replace("=sesame", "=$(sesame)"),
            good.replace("=2\n", "=1\n"),
        ] {
            assert!(!Profile::parse(&bad).err().unwrap().contains("sesame"), "{bad}");
        }
    }
}
