import pytest
from django.core.mail import mailers

from newsmonitor import environment as env
from newsmonitor.errors import UserError


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (env.flag, "tru"),
        (env.count, "0"),
        (env.seconds, "nan"),
        (env.seconds, "-1"),
        (env.rate, "100 a minute"),
        (env.url, "news.example/rss"),
        (env.url, "http://news.example:port"),
        (env.origin, "https://news.example/monitor"),
        (env.address, "nginx"),
        (env.names, "https://news.example"),
        (env.sender, "nobody"),
        (env.smtp_url, "imap://me:rahasia@mail.example"),
        (env.database_url, "mysql://me:rahasia@db.example/news"),
        (env.database_url, "postgres://me:rahasia@db.example"),
        (env.database_url, "postgres://me:12/rahasia@db.example/news"),
        (env.database_url, "postgres://me:rahasia#1@db.example/news"),
    ],
)
def test_a_wrong_value_is_named_and_not_repeated(monkeypatch, parse, text):
    monkeypatch.setenv("NEWSMONITOR_TRIAL", text)
    with pytest.raises(UserError, match=r"^NEWSMONITOR_TRIAL must be \w") as refusal:
        env.setting("TRIAL", None, parse)
    assert "rahasia" not in str(refusal.value)


def test_a_mail_server_gets_its_schemes_port_and_a_decoded_password(settings):
    options = env.smtp_url("smtp+tls://me%40dinkes.example:p%2Fw@mail.example")
    settings.MAILERS = {"default": {"OPTIONS": options}}
    mail = mailers.default
    assert (mail.username, mail.password, mail.port, mail.use_tls) == ("me@dinkes.example", "p/w", 587, True)


def test_a_misspelt_name_is_pointed_out(monkeypatch):
    monkeypatch.setenv("NEWSMONITOR_OFLINE", "1")
    assert env.misspelt() == ["NEWSMONITOR_OFLINE is not a setting. The nearest is NEWSMONITOR_OFFLINE."]
