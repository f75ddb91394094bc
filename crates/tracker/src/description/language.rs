//! Detects a sentence that is not in English, which both text encoders would embed without any error.
//!
//! Statistical language identifiers need longer text than "le chat noir", so this counts scripts and known words.

use super::find_basic_colour;

const ENGLISH_WORDS: &str = "the with and of is that which who its it this his her wearing one from at by";
/// Articles, prepositions, colours and common targets in French, Spanish, Portuguese, Italian, German, Dutch, the
/// Nordic languages, Polish, Turkish and Indonesian, without those that are also English words.
const FOREIGN_WORDS: &str = "\
    le la les un une des du avec et dans sur rouge bleu bleue vert verte jaune noir noire blanc blanche gris grise \
    voiture homme femme chien balle el los las una con del rojo roja azul verde amarillo amarilla negro negra blanco \
    blanca coche hombre mujer perro pelota um uma com vermelho vermelha branco branca preto preta amarelo carro homem \
    il lo gli uno rosso rossa blu giallo gialla nero nera bianco bianca macchina uomo der das ein eine einem einer mit \
    und rote roter rotes roten blau blaue blauer blaues blauen gelb gelbe gelber gelbes schwarz schwarze schwarzer \
    schwarzes weiss weisse weisses gruene hund frau de het een rode blauwe groene witte zwarte en ett och og med svart \
    czerwony czerwona niebieski zielony czarny bir mavi beyaz siyah araba yang merah biru hijau putih hitam mobil";

/// Returns true if `sentence` is probably not in English. It cannot detect every language in the Latin alphabet.
pub fn is_probably_foreign(sentence: &str) -> bool {
    let sentence = sentence.to_lowercase();
    // Latin Extended-B ends at U+024F, and Vietnamese letters are in Latin Extended Additional.
    if sentence.chars().any(|c| c.is_alphabetic() && c > '\u{24f}' && !('\u{1e00}'..='\u{1eff}').contains(&c))
    {
        return true;
    }
    let is_listed = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    let (mut word_count, mut english_count, mut foreign_count) = (0, 0, 0);
    for word in sentence.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        let is_article = word_count == 0 && ["a", "an"].contains(&word);
        english_count +=
            usize::from(is_article || is_listed(ENGLISH_WORDS, word) || find_basic_colour(word).is_some());
        foreign_count += usize::from(!word.is_ascii() || is_listed(FOREIGN_WORDS, word));
        word_count += 1;
    }
    foreign_count > english_count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_scripts_and_other_latin_languages_are_foreign() {
        for sentence in [
            "红色的汽车",
            "a 红色 car",
            "красная машина",
            "赤い車",
            "la voiture rouge",
            "Das rote Auto",
            "coche blanco",
            "a bola vermelha com um gato",
            "kırmızı top",
            "chiếc xe màu đỏ",
            "une balle orange",
        ] {
            assert!(is_probably_foreign(sentence), "{sentence}");
        }
    }

    #[test]
    fn english_with_loan_words_names_or_symbols_is_not() {
        for sentence in [
            "",
            "car",
            "A red ball.",
            "a café sign",
            "the Los Angeles red bus",
            "white Citroën",
            "a 5 × 5 “tile” 🙂",
            "qwzx",
        ] {
            assert!(!is_probably_foreign(sentence), "{sentence}");
        }
    }
}
