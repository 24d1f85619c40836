//! What can be wrong with a mail address.

ngari_error::errors! {
    pub enum AddressError in "mail_address" {
        Invalid { text: String } => "\"{text}\" is not one mail address",
            "Give a single address, such as name@example.com.";
    }
}
