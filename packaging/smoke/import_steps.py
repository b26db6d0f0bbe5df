"""The steps of the smoke test that read data files and a training log."""

import zipfile

from PySide6.QtCore import QMimeData

from gd_visualizer.documents.library import load_examples
from smoke.sample_log import SAMPLE_LOG

ROWS = [(1, 5), (2, 7.5), (3, 8.5), (4, 11), (5, 13.5), (6, 14.5)]


def check_workbook_import(window, output_directory):
    for name, write_workbook in (("workbook.xlsx", _write_xlsx), ("workbook.ods", _write_ods)):
        write_workbook(path := output_directory / name)
        yield from _open_table(window, path)


def check_text_import(window, output_directory):
    """Each encoding needs chardet's models and its own codec. The first column holds dates."""
    for encoding, name in (("utf_16", "점수"), ("cp1252", "Température"), ("cp949", "시험 점수")):
        lines = [f"Date,{name}", *(f"2024-0{x}-15,{y}" for x, y in ROWS)]
        path = output_directory / f"성적 자료 {encoding}.csv"
        path.write_bytes("\r\n".join(lines).encode(encoding))
        yield from _open_table(window, path)
        assert window.session.scene.data.target.name == name, encoding


def check_training_log(window, output_directory):
    session = window.session
    session.update_scene(load_examples()["six-points"])
    yield
    content = QMimeData()  # a headless Wayland compositor may have no clipboard
    content.setText(SAMPLE_LOG)
    window.importer.open_content(content)
    yield
    assert session.result.log_check is not None, "The pasted log was not checked."
    window.show_dialog("training-log")
    yield
    window.dialogs["training-log"].close()


def _open_table(window, path):
    window.importer.open_file(path)
    yield
    data = window.session.scene.data
    assert data.title.startswith(path.name), f"Expected {path.name}; got {data.title}."
    assert list(data.target.values) == [y for x, y in ROWS], path


def _write_xlsx(path):
    """Write `ROWS` (with x squared) as a minimal .xlsx; the app bundles no workbook writer."""
    schema_uri = "http://schemas.openxmlformats.org"
    main_namespace = f'xmlns="{schema_uri}/spreadsheetml/2006/main"'
    relationships_uri = f"{schema_uri}/officeDocument/2006/relationships"

    def format_relationship(kind, target):
        return (
            f'<Relationships xmlns="{schema_uri}/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{relationships_uri}/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    rows = "".join(
        f'<row r="{r}"><c r="A{r}"><v>{x * x}</v></c><c r="B{r}"><v>{y}</v></c></row>'
        for r, (x, y) in enumerate(ROWS, 1)
    )
    parts = {
        "_rels/.rels": format_relationship("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": format_relationship("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook {main_namespace} xmlns:r="{relationships_uri}"><sheets>'
        '<sheet name="Data" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet {main_namespace}>"
        f"<sheetData>{rows}</sheetData></worksheet>",
    }
    _write_archive(path, parts)


def _write_ods(path):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "table")
    )
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        f"<table:table-row>{cell.format(x * x)}{cell.format(y)}</table:table-row>" for x, y in ROWS
    )
    content = (
        f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mime_type = "application/vnd.oasis.opendocument.spreadsheet"
    _write_archive(path, {"mimetype": mime_type, "content.xml": content})


def _write_archive(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
