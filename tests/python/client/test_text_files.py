"""Text files read the same in every encoding that the docs allow."""

import pytest

from rodasolo import InvalidInputError
from rodasolo._files import read_text
from rodasolo.plot import read_table

WESTERN = [
    "",
    "rate: 60\n",
    "name: é\n",
    "rovers: [{name: Zoé}]\n",
    "rate: 60  # 5°\n",
    "rate: 100  # Größe\n",
    "title: Pente à 20°\ngrid: {rate: [30, 60]}\n",
    "{a: [1, 2, 3]}\n# €, µm, m², “quoted”\n",
    "slip,drawbar,T (°C)\n" + "0.1,3,20\n" * 30_000 + "# é\n",
]
OTHER_SCRIPTS = ["rovers: [{name: 玉兔}]\n", "rovers: [{name: Луноход}]\n", "rate: 60  # ≥ 🚀\n"]
UNICODE = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16LE": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "UTF-16BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}
ENCODINGS = UNICODE | {"Windows-1252": lambda text: text.encode("cp1252")}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_file_reads_back_as_the_text_that_was_saved(tmp_path, encoding, newline):
    for sample in WESTERN + OTHER_SCRIPTS * (encoding in UNICODE):
        text = sample.replace("\n", newline)
        (tmp_path / "file").write_bytes(ENCODINGS[encoding](text))
        assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_table_keeps_its_column_names(tmp_path, encoding):
    (tmp_path / "rig.csv").write_bytes(ENCODINGS[encoding]("slip,T °C\r\n0.1,20\r\n"))
    table = read_table(tmp_path / "rig.csv")
    assert {name: list(column) for name, column in table.items()} == {"slip": [0.1], "T °C": [20]}


@pytest.mark.parametrize("text", ["slip, torque\n0.1, 2\n", "slip,torque,\n\n0.1,2,\n,,\n  \n"])
def test_spaces_and_empty_rows_or_columns_do_not_change_a_table(tmp_path, text):
    (tmp_path / "rig.csv").write_text(text)
    table = read_table(tmp_path / "rig.csv")
    assert {name: list(column) for name, column in table.items()} == {"slip": [0.1], "torque": [2]}


def test_a_bad_cell_is_refused_with_its_line_and_column(tmp_path):
    (tmp_path / "rig.csv").write_text("slip,torque\n0.1,2\n0.2,N/A\n")
    with pytest.raises(InvalidInputError, match=r"rig\.csv:3: torque"):
        read_table(tmp_path / "rig.csv")


def test_a_binary_file_is_refused_by_name(tmp_path):
    (tmp_path / "picture.yaml").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(InvalidInputError, match=r"picture\.yaml.*UTF-8"):
        read_text(tmp_path / "picture.yaml")
