//! The one definition of a sensitive field: one for a password, a card's number or code, a one-time code, a token or
//! a key. Snapshots, receipts, the trail and saved tools all ask here.

/// A name that ends in one of these is a password's. They are written as [`words`] gives them.
const PASSWORD_ENDINGS: &str = "pass|pw|pwd|pin|mot de passe";
/// The same, for words that also end compounds, such as `userpassword`.
const PASSWORD_SUFFIXES: &str = "password|passwd|passphrase|passcode|passwort|kennwort|wachtwoord|contraseña|senha|\
                                 hasło|lösenord|пароль|密码|密碼|パスワード|비밀번호";
/// A name that ends in one of these is that of another secret.
const SECRET_ENDINGS: &str = "card number|cardnumber|card num|card no|card nr|credit card|creditcard|debit card|\
    cc number|ccnumber|cc num|ccnum|kartennummer|卡号|cvc|cvv|csc|cvn|card code|\
    otp|totp|mfa|2fa|otp code|totp code|mfa code|2fa code|auth code|sms code|login code|access code|backup code|验证码|\
    token|secret|apikey|api key|secret key|access key|private key|license key|licence key|recovery key|encryption key|\
    signing key|subscription key|auth key|client key|app key|master key|seed phrase|recovery phrase";
/// These mark a secret wherever they stand, as in "Enter the 6-digit code that we sent".
const SECRET_PHRASES: &str = "security code|verification code|authentication code|authenticator code|recovery code|\
                              one time code|one time password|digit code|two factor code";
/// These end the names of values that only look like secrets.
const HARMLESS_ENDINGS: &str = "page token|next token|continuation token|design token|boarding pass|day pass|map pin";
/// These may follow the word that says what a field holds, as in `password_confirmation`.
const FILLER_WORDS: [&str; 12] =
    ["again", "box", "confirm", "confirmation", "field", "here", "input", "new", "old", "repeat", "text", "value"];
const SECRET_AUTOCOMPLETES: [&str; 3] = ["cc-number", "cc-csc", "one-time-code"];
const TEXT_TYPES: [&str; 6] = ["", "text", "password", "search", "tel", "number"];

/// What decides whether an `<input>` or a `<textarea>` is sensitive.
pub struct Field<'a> {
    pub attributes: Vec<(&'a str, &'a str)>,
    /// The text of its `<label>` elements, and of those that `aria-labelledby` names.
    pub labels: Vec<&'a str>,
    /// It draws dots for its text, or did before "show password" was pressed.
    pub masked: bool,
}

impl Field<'_> {
    /// A field that is read-only shows what the site has to tell, like any other text of the page. So it is sensitive
    /// only if it is a password's.
    pub fn is_sensitive(&self) -> bool {
        let input_type = self.attribute("type").unwrap_or_default().to_ascii_lowercase();
        if self.masked || input_type == "password" {
            return true;
        }
        if !TEXT_TYPES.contains(&input_type.as_str()) || input_type == "search" || self.is_for_searching() {
            return false;
        }
        let autocomplete = self.attribute("autocomplete").unwrap_or_default().to_ascii_lowercase();
        let purpose = autocomplete.split_whitespace().rfind(|word| *word != "webauthn").unwrap_or_default();
        let is_password = purpose.ends_with("-password") || self.names().any(is_password_name);
        let is_other_secret = SECRET_AUTOCOMPLETES.contains(&purpose) || self.names().any(is_secret_name);
        is_password || (is_other_secret && self.attribute("readonly").is_none())
    }

    /// Pages give such boxes `autocomplete="new-password"` to keep autofill away.
    fn is_for_searching(&self) -> bool {
        let has_suggestions = self.attribute("list").is_some()
            || self.attribute("aria-autocomplete").is_some_and(|kind| kind != "none")
            || matches!(self.attribute("role"), Some("combobox" | "searchbox"));
        let says_so = |name| words(name).iter().any(|word| matches!(word.as_str(), "search" | "filter" | "query"));
        has_suggestions || self.attribute("name") == Some("q") || self.names().any(says_so)
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let written = ["name", "id", "aria-label", "placeholder"].into_iter().filter_map(|name| self.attribute(name));
        written.chain(self.labels.iter().copied())
    }
}

/// Whether a label, or the name of a field or a parameter, is a password's: `user[password]`, but not "Password hint".
pub fn is_password_name(name: &str) -> bool {
    let name = subject(name);
    ends_with_any(&name, PASSWORD_ENDINGS) || PASSWORD_SUFFIXES.split('|').any(|suffix| name.ends_with(suffix))
}

/// The same for any secret, passwords included: `X-Api-Key` and "Card number", but not "Token name".
pub fn is_secret_name(name: &str) -> bool {
    let subject = subject(name);
    is_password_name(name)
        || ends_with_any(&subject, SECRET_ENDINGS)
        || SECRET_PHRASES.split('|').any(|phrase| subject.contains(phrase))
}

fn ends_with_any(name: &str, endings: &str) -> bool {
    let ends_with = |ending| name.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '));
    endings.split('|').any(ends_with) && !HARMLESS_ENDINGS.split('|').any(ends_with)
}

/// The name's words up to the one that says what it is for, without a remark in brackets or a number after that.
fn subject(name: &str) -> String {
    let name = name.split_once(" (").map_or(name, |(before, _)| before);
    let mut words = words(name.trim_end_matches(|c: char| !c.is_alphabetic()));
    while words.len() > 1 && words.last().is_some_and(|last| FILLER_WORDS.contains(&last.as_str())) {
        words.pop();
    }
    words.join(" ")
}

/// The words in lower case, however they were joined: `apiKey`, `API_KEY` and "API key" give the same.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lowercase) = (String::new(), false);
    for character in name.chars() {
        if character.is_uppercase() && follows_lowercase {
            spaced.push(' ');
        }
        follows_lowercase = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `attributes` is written as `name=value,name=value`.
    fn is_sensitive(attributes: &str, label: &str) -> bool {
        let attributes = attributes.split(',').filter_map(|pair| pair.split_once('=')).collect();
        Field { attributes, labels: vec![label], masked: false }.is_sensitive()
    }

    #[test]
    fn secrets_are_known_by_type_purpose_name_or_label() {
        let attributes = "type=password autocomplete=cc-csc autocomplete=new-password name=user[password] name=api_key \
                          id=cardNumber name=password2 name=password_confirmation name=otp name=clientSecret \
                          name=cvv2 placeholder=Passwort name=pwd,readonly=";
        for attributes in attributes.split(' ') {
            assert!(is_sensitive(attributes, ""), "{attributes}");
        }
        for label in ["Password *", "Password (8 or more letters)", "API key:", "Enter the 6-digit code we sent", "PIN"]
        {
            assert!(is_sensitive("", label), "{label}");
        }
    }

    #[test]
    fn fields_that_only_resemble_them_are_ordinary() {
        let attributes = "autocomplete=new-password,role=combobox autocomplete=new-password,type=search name=key \
                          autocomplete=new-password,placeholder=Search name=password_hint name=token_name name=compass \
                          name=passenger type=checkbox,name=show_password name=token,readonly= name=pageToken";
        for attributes in attributes.split(' ') {
            assert!(!is_sensitive(attributes, ""), "{attributes}");
        }
        for label in
            ["Postal code", "PIN code", "Promo code", "Name on card", "Project key", "Search by token", "Max tokens"]
        {
            assert!(!is_sensitive("", label), "{label}");
        }
    }
}
