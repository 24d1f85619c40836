//! Tells, at each step, which tokens keep an answer inside its grammar.

use std::sync::Arc;

use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{TokEnv, TokRxInfo, TokTrie, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};

use crate::Error;
use crate::vocabulary::Vocabulary;

pub(crate) struct Grammars {
    factory: ParserFactory,
    tokens: TokEnv,
}

struct Tokens {
    trie: TokTrie,
    vocabulary: Arc<Vocabulary>,
}

impl TokenizerEnv for Tokens {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<u32> {
        self.trie.tokenize_with_greedy_fallback(bytes, |text| {
            self.vocabulary
                .text(text)
                .unwrap_or_else(|_| self.trie.greedy_tokenize(text.as_bytes()))
        })
    }
}

impl Grammars {
    /// `size` is the number of logits, which may be more than the tokenizer has tokens.
    pub(crate) fn new(
        vocabulary: Arc<Vocabulary>,
        mut bytes: Vec<Vec<u8>>,
        size: usize,
    ) -> Result<Self, Error> {
        if bytes.len() > size || vocabulary.ends.iter().any(|end| *end as usize >= size) {
            return Err(Error::failed("its tokenizer has more tokens than its weights"));
        }
        bytes.resize(size, Vec::new());
        let info = TokRxInfo::new(size as u32, vocabulary.ends[0]);
        let trie = TokTrie::from(&info, &bytes).with_eos_tokens(&vocabulary.ends);
        let tokens: TokEnv = Arc::new(Tokens { trie, vocabulary });
        let mut factory = ParserFactory::new_simple(&tokens).map_err(Error::failed)?;
        factory.quiet();
        Ok(Self { factory, tokens })
    }

    pub(crate) fn matcher(&self, lark: &str) -> Result<Matcher, Error> {
        let parser = self.factory.create_parser(TopLevelGrammar::from_lark(lark.into()));
        Ok(Matcher::new(Ok(parser.map_err(Error::failed)?)))
    }

    pub(crate) fn bytes(&self, tokens: &[u32]) -> Vec<u8> {
        self.tokens.tok_trie().decode(tokens)
    }
}
