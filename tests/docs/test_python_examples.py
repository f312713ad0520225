from tests.docs.pages import blocks, each_page


@each_page("python")
def test_examples_run_and_print(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in blocks(page, "python"):
        exec(example, {})
        assert capsys.readouterr().out


@each_page("py")
def test_fragments_compile(page):
    """A block marked `py` needs a cluster, or a file of the reader's."""
    for fragment in blocks(page, "py"):
        compile(fragment, page.name, "exec")
