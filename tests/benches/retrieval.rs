//! How often search puts the right passage among its first five: by words, by meaning, and by both.
//!
//! `NGARI_QUESTIONS` names a file in SQuAD's format. Each paragraph is a document, and a passage is
//! right if it is from the question's paragraph and holds the answer.

#![allow(clippy::unwrap_used)]

use ngari_extract::extract;
use ngari_inference::Embedder;
use ngari_readings::Recognised;
use ngari_search::{Index, Query, Vector};
use serde_json::Value;

fn main() {
    let path = std::env::var("NGARI_QUESTIONS").expect("NGARI_QUESTIONS names a file");
    let set: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let all = |value: &Value, field: &str| value[field].as_array().unwrap().clone();
    let paragraphs: Vec<_> =
        all(&set, "data").iter().flat_map(|it| all(it, "paragraphs")).collect();
    let embedder = Embedder::load(&ngari_harness::installed("embedder")).unwrap();
    let embed = |text: &str| Vector::of(&embedder.embed(text).unwrap());

    let (mut index, mut passages) = (Index::new().unwrap(), Vec::new());
    for (number, paragraph) in paragraphs.iter().enumerate() {
        let text = paragraph["context"].as_str().unwrap().as_bytes();
        let own = extract("a.txt", text, &Recognised::default(), &Default::default()).passages;
        index.put(&number.to_string(), "", own.iter().map(|it| it.text.as_str())).unwrap();
        index.set_vectors(&number.to_string(), own.iter().map(|it| embed(&it.text)).collect());
        passages.push(own);
    }
    let (mut asked, mut right) = (0, [0; 3]);
    for (number, paragraph) in paragraphs.iter().enumerate() {
        for question in all(paragraph, "qas") {
            let words = question["question"].as_str().unwrap();
            let (meaning, answer) =
                (embed(words), question["answers"][0]["text"].as_str().unwrap());
            let ways = [(words, None), ("", Some(&meaning)), (words, Some(&meaning))];
            for ((words, meaning), right) in ways.into_iter().zip(&mut right) {
                let hits = index.search(&Query { words, meaning, folder: None, limit: 5 }).unwrap();
                let mut own = hits.iter().filter(|hit| hit.document == number.to_string());
                *right +=
                    u32::from(own.any(|hit| passages[number][hit.passage].text.contains(answer)));
            }
            asked += 1;
        }
    }
    println!("{asked} questions on {} passages", passages.concat().len());
    for (way, right) in ["Words", "Meaning", "Both"].into_iter().zip(right) {
        println!("{way:8} {right} ({:.1}%)", 100.0 * f64::from(right) / f64::from(asked));
    }
}
