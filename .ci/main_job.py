"""Import, analyse and read the map over HTTP, with an installed wheel and no checkout."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import httpx

NEWSMONITOR = Path(sys.executable).with_name("newsmonitor")
ROWS = """title,url,date
Puluhan warga Surabaya meninggal akibat wabah,https://kabar.example/1,2024-03-04
Imunisasi di Makassar berjalan lancar,https://kabar.example/2,2024-03-05
Menteri membuka rapat tahunan,https://warta.example/3,2024-03-05
"""


def check_site(http: httpx.Client) -> None:
    counts = http.get("/api/v1/map/", params={"monitor": "trial"}).raise_for_status().json()
    assert counts["total"]["headlines"] == 3, counts["total"]
    placed = {province["code"] for province in counts["provinces"] if province["headlines"]}
    assert placed == {"ID-JI", "ID-SN"}, placed

    for path in ("/", "/admin/login/", "/api/v1/docs/"):
        files = re.findall(r'"(/static/[^"]+\.\w+)"', http.get(path).raise_for_status().text)
        assert files, path
        for file in files:
            http.get(file).raise_for_status()
    http.get("/healthz").raise_for_status()


def main() -> None:
    assert not find_spec("torch")
    frontend = Path(find_spec("frontend").origin).parent
    assert frontend.is_relative_to(sys.prefix), frontend
    assert list(frontend.glob("locale/id/LC_MESSAGES/*.mo")), "the wheel has no translations"

    Path("rows.csv").write_text(ROWS)
    subprocess.run([NEWSMONITOR, "import_headlines", "rows.csv", "--monitor=trial", "--public"], check=True)
    subprocess.run([NEWSMONITOR, "analyse"], check=True)
    with subprocess.Popen([NEWSMONITOR, "start", "--port=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[1] for line in server.stdout if (found := re.search(r"is at (\S+)/", line)))
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as http:
                check_site(http)
        finally:
            server.terminate()
    assert server.returncode == 0
    print("The wheel imports, analyses and serves the map.")


if __name__ == "__main__":
    main()
