import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cavitas as cv
from cavitas import hamming
from cavitas.hamming.codes import files
from cavitas.loading import Source

WORDS = [[0, 0, 0, 1], [0, 1, 1, 0], [1, 0, 1, 1]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("codes") / "code.txt"

    def from_text(text, **options):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return hamming.read_code(path, **options)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        "0001\n0110\n1011",
        "\ufeff0 0 0 1 \r\n\r\n0\t1\t1\t0\r\n 1  0 1 1\r\n",
        "0001\r0110\r1011\r",
        "# 1111\n0001 # first\n% 0000\n0110 // second\n1011\n",
        "A (4, 3, 2) code, 2021-01-10\n-----\n\nb0,b1,b2,b3\n0,0,0,1,\n,,,,\n0,1,1,0,\n1,0,1,1,\n",
        "sep=;\n0;0;0;1\n0; 1; 1; 0\n1;0;1;1\n",
        'word\n"0001"\n"0110"\n\'1011\n',
        ",0,1,2,3\n0,0,0,0,1\n1,0,1,1,0\n2,1,0,1,1\n",
        "1) 0001\n2) 0110\n3) 1011\n",
        "id,word\n7,0001\n1,0110\n10,1011\n",
        "A code,,,,\n,0,0,0,1\n,0,1,1,0\n,1,0,1,1\n",
        "000|1\n011|0\n101|1\n",
        "1: 0001\n2: 0110\n3: 1011\n",
        "[[0, 0, 0, 1], [0, 1, 1, 0], [1, 0, 1, 1]]",
        "[[0 0 0\n  1]\n [0 1 1\n  0]\n [1 0 1\n  1]]",
        "(0, 0, 0, 1)\n(0, 1, 1, 0)\n(1, 0, 1, 1)\n",
        "[0 0 0 1;\n 0 1 1 0;\n 1 0 1 1];",
        "{0001, 0110, 1011}",
        '["0001",\n "0110",\n "1011"]',
        '{"size": 3, "words": [[0, 0, 0, 1], [0, 1, 1, 0], [1, 0, 1, 1]]}',
        "0b0001\n0b0110\n0b1011\n",
        "```\n0E0 0 0 1E+00\n0 1 1 0\n1 0 1 1\n```",
        "000 1\n011 0\n101 1\n",
        "0.000e+00 0.0 0. 1.000e+00\n0 1.0 1 0\n1 0 1 1\n",
        gzip.compress(b"0001\n0110\n1011\n", mtime=0),
    ],
)
def test_words_as_people_save_them(read, text):
    assert read(text).words.tolist() == WORDS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0001\n011\n1011\n", "line 2: this word has 3 bits, but the one on line 1 has 4"),
        ("001\n# c\n0110\n1011\n", "line 1: this word has 3 bits"),
        ("1\n110\n1011\n1101\n", "leading zeros"),
        ("0001\n0110\n\n1011\n0110\n0001\n", "line 5: the word 0110 is already on line 2"),
        ("0001\n0120\n", "line 2: the symbol '2'"),
        ("0001\n0110\nthe end\n", "line 3: the symbol 't'"),
        ("0 1\n1 \N{MINUS SIGN}1\n", "line 2: the symbol '\N{MINUS SIGN}'"),
        ("0 0.1\n1 1\n", "line 1: the symbol '.'"),
        ("1.01E+15\n1.1E+15\n", "line 1"),
        ("a,b,c,d\nNaN,0,0,1\n0,1,1,0\n", "line 2: the symbol 'N'"),
        ("0,0,0,1\n#N/A,1,1,0\n", "line 2: the symbol '#'"),
        ("0001\n#SPILL!\n1110\n", "line 2: the symbol '#'"),
        ("\N{FULLWIDTH DIGIT ZERO}\N{FULLWIDTH DIGIT ONE}\n11\n", "line 1: the symbol"),
        ("a,b,note\n0,1,x\n1,1,y\n", "line 2: the symbol 'x'"),
        ("0O01\n0110\n1011\n", "line 1: the symbol 'O'"),
        ("C = [0 0 0 1\n0 1 1 0]\n", "line 1: the symbol 'C'"),
        ("0001 first\n0110\n", "line 1: the symbol 'f'"),
        ("4 2 3\n0001\n0110\n", "line 1: .* title"),
        ("00 01\n01 10\n", "line 1: is this one word of 4 bits, or 2 words of 2"),
        ("[0 0 0 1; 0 1 1 0]", "line 1: do the semicolons end words"),
        ("0,,1,1\n1,,0,1\n", "line 1: column 2 is empty"),
        ("0\t1\t1\n1\t\t0\t1\n", "line 2: column 2 is empty"),
        ("0;1;1;\n;1;0;1\n", "line 2: column 1 is empty"),
        ("a,b,c,d\n0,1,1,\n1,0,1,\n", "line 2: column 4 is empty"),
        ("word,parity\n000,0\n100,1\n", "line 2: the columns differ in width"),
        ("OOO1\n0110\n1011\n", "line 1: the symbol 'O'"),
        ("NaN,NaN,NaN\n0,1,1\n", "line 1: the symbol 'N'"),
        ("1.01E+15\n1000110011001100\n", "line 1: the symbol '.'"),
        ("+ + - -\n0 1 1 0\n", "line 1: the symbol '\\+'"),
        ("0 1 2\n0 1 1\n1 0 1\n", "line 1: the symbol '2'"),
        ("# nothing\n\n", "no words"),
        ('{"size": 3}', '"words"'),
        ("0001\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(cv.InputError, match=f"code.txt.*{message}"):
        read(text)


def test_a_header_tells_an_index_from_a_bit(read):
    assert read(",0,1,2\n0,0,0,0\n1,1,1,1\n").words.tolist() == [[0, 0, 0], [1, 1, 1]]
    assert read("a,b,c\n0,0,0\n1,1,1\n").length == 3
    assert read(",b,c\n0,0,0\n1,1,1\n1,0,0\n").length == 3


def test_the_length_settles_an_empty_column(read):
    assert read("0,0,,0,1\n0,1,,1,0\n1,0,,1,1\n", length=4).words.tolist() == WORDS


def test_the_length_settles_groups_of_bits(read):
    for text in "00 01\n01 10\n10 11\n", "0001 0110\n1011\n", "[0 0 0 1; 0 1 1 0; 1 0 1 1]":
        assert read(text, length=4).words.tolist() == WORDS
    assert read("# c\n0001 0110\n1011\n", length=4).lines.tolist() == [2, 2, 3]
    with pytest.raises(cv.InputError, match="line 1: this word has 8 bits, not 4"):
        read("00010110\n", length=4)


@given(
    st.integers(1, 130).flatmap(
        lambda n: st.lists(st.text("01", min_size=n, max_size=n), min_size=1, max_size=6, unique=True)
    ),
    st.sampled_from(["", " ", ",", ", ", "\t", ";"]),
    st.sampled_from(["\n", "\r\n", " \n\n", " # 1 0 1\n"]),
)
def test_any_list_is_read_back(read, words, separator, ending):
    code = read("".join(separator.join(word) + ending for word in words))
    assert ["".join(map(str, word)) for word in code.words] == words


@given(st.text('0011  \n\n,;[]()#2ab.:"é{', max_size=30), st.sampled_from([None, 1, 3]))
def test_any_text_is_a_code_or_a_clear_error(read, text, length):
    try:
        code = read(text, length=length)
    except cv.InputError as error:
        assert "code.txt" in str(error)
    else:
        assert 0 < code.words.size <= text.count("0") + text.count("1")


@pytest.mark.parametrize("name", ["code.txt", "code.CSV"])
@pytest.mark.parametrize("length", [1, 2, 5, 70])
def test_what_is_written_is_read(tmp_path, name, length):
    code = hamming.Code(np.tri(length + 1, length, -1))
    hamming.write_code(code, tmp_path / name)
    assert hamming.read_code(tmp_path / name).words.tolist() == code.words.tolist()


@given(
    st.sampled_from(["", " ", ", ", "\t"]),
    st.sampled_from(["\n", "\r\n", ",\n"]),
    st.sampled_from(["", "a title\n\n"]),
    st.integers(0, 10**6),
    st.sampled_from([None, "", "0", "1", "2", " ", "\n", "\r", "#", "]"]),
)
def test_a_long_file_reads_as_it_does_row_by_row(separator, ending, title, place, change):
    text = title + "".join(separator.join(f"{word * 37:013b}") + ending for word in range(130))
    place %= len(text)
    source = Source(
        "code.txt", (text if change is None else text[:place] + change + text[place + 1 :]).encode()
    )
    bulk = files._in_bulk(source, None)
    assert bulk or change is not None
    if bulk:
        assert all(map(np.array_equal, bulk, files._row_by_row(source, None)))
