from apps.analysis import ngrams


def texts(phrases):
    return [phrase.text for phrase in phrases]


def test_a_phrase_has_stop_words_only_inside_and_crosses_no_punctuation():
    assert ngrams.ngrams("Ini Banjir di Aceh, Warga yang Mengungsi") == {
        *("banjir", "aceh", "banjir di aceh"),
        *("warga", "mengungsi", "warga yang mengungsi"),
    }


def test_english_stop_words_and_links_are_left_out():
    assert ngrams.ngrams("The vaccine is here @user https://t.example/abc") == {"vaccine"}


def test_a_negation_stays_with_its_word_and_a_number_with_its_name():
    assert {"tidak aman", "covid 19"} <= ngrams.ngrams("Vaksin COVID-19 Tidak Aman")
    assert {"tidak", "19"}.isdisjoint(ngrams.ngrams("Vaksin COVID-19 Tidak Aman"))


def test_a_title_counts_once_and_one_title_makes_nothing_frequent():
    assert ngrams.frequent(["Banjir, banjir, banjir", "Banjir lagi", "Gempa, gempa"], 5) == [("banjir", 2, 0)]


def test_a_whole_phrase_takes_the_place_of_its_fragments_unless_a_size_is_asked():
    titles = [f"KRI Nanggala-402: {word}" for word in ("hilang", "dicari", "ditemukan")]

    assert texts(ngrams.frequent(titles, 5)) == ["kri nanggala-402"]
    assert texts(ngrams.frequent(titles, 5, size=1)) == ["kri", "nanggala"]


def test_a_phrase_rises_by_its_share_and_not_by_its_count():
    before = [f"Vaksin, kota{n}" for n in range(50)] + [f"Pasar, desa{n}" for n in range(50)]
    now = 3 * before + [f"Kapal selam, laut{n}" for n in range(30)]

    assert ngrams.rising(now, before, 5) == [("kapal selam", 30, 0)]


def test_nothing_rises_by_chance_or_from_the_copies_of_one_story_or_from_no_history():
    before = [f"Pasar, desa{n}" for n in range(100)]

    assert ngrams.rising(before + [f"Gempa, kota{n}" for n in range(3)], before, 5) == []
    assert ngrams.rising(before + ["Kapal selam hilang"] * 30, before, 5) == []
    assert ngrams.rising(before, [], 5) == []
