//! What is refused before a Somewhere network is asked.

ngari_error::errors! {
    pub enum SomewhereRequestError in "somewhere_request" {
        NotJoined => "this node has joined no network", "Run `ngari somewhere join` first.";
        NotAnIdentity => "an identity is 64 hex digits",
            "Ask its owner for the one that their node shows.";
        NotAnAmount =>
            "an amount is a whole number of credits, from 1", "Write it in digits alone.";
        NotAnInvitation => "that is no invitation", "Copy the whole address from the dashboard.";
    }
}
