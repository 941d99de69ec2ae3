"""The Dewan Pers list of verified outlets."""

import json
from math import ceil

from tests.standins.server import Reply, Server

HEADER = (
    "#,Nama Media,Jenis Media,Penanggung Jawab,Pemimpin Redaksi,Badan Hukum,Provinsi,Alamat,Telp,Email,"
    "Website,Status,Tgl Approve"
)
STATUSES = ("Terverifikasi Administratif dan Faktual", "Terverifikasi Administrasi")


class DewanPers(Server):
    """Outlet n is at median.example, and factual if n is even.

    `faults` maps a page's number to a function from its markup to other markup, or to a Reply.
    """

    def __init__(self, outlets=25, *, summary=True, scripted=False):
        super().__init__({"/site/iframe-verified": self.page})
        self.outlets, self.summary, self.scripted, self.faults = outlets, summary, scripted, {}

    def page(self, request):
        number = int(request.query["page"])
        markup = self.faults.get(number, str)(self.markup(number))
        if isinstance(markup, Reply):
            return markup
        if self.scripted:
            encoded = json.dumps(markup).replace("<", "\\x3c")
            markup = f"<body><script>setTimeout(() => document.body.innerHTML = {encoded}, 50)</script>"
        return Reply(markup, headers={"Content-Type": "text/html; charset=UTF-8"})

    def markup(self, number):
        first = (min(number, ceil(self.outlets / 10)) - 1) * 10 + 1
        last = min(first + 9, self.outlets)
        rows = [row(HEADER.split(","), "th"), row([""] * 13)]
        for n in range(first, last + 1):
            private = (
                "Rahasia",
                "Rahasia",
                "PT Rahasia",
                "Bali",
                "Jl. Rahasia",
                "0800",
                "rahasia@surel.example",
            )
            rows.append(
                row([n, f"Media {n}", "Siber", *private, f"www.media{n}.example", STATUSES[n % 2], ""])
            )
        summary = (
            f'<div class="summary">Showing <b>{first}-{last}</b> of <b>{self.outlets:,}</b> items.</div>'
        )
        return f"{summary if self.summary else ''}<table>{''.join(rows)}</table>"


def row(cells, tag="td"):
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"
