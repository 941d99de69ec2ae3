"""The one HTTP client. Call it outside transactions: it sleeps, and shares its pace through the database."""

import ssl
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from functools import cache

import httpx
from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from apps.ingest import addresses
from apps.ingest.models import Host
from newsmonitor.errors import UserError

TIMEOUT = 10.0  # seconds of silence; a whole body gets three times as long
MAX_BYTES = 10_000_000
MAX_REDIRECTS = 5
MAX_BACK_OFF = 32  # request intervals
MAX_RETRY_AFTER = 6 * 3600.0
PATIENCE = 30.0


class FetchError(UserError):
    """The request failed, and would fail again."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Temporary(FetchError):
    """The request failed, but may work later."""


class Unreachable(Temporary):
    """No connection was made, which may be this machine's fault."""


class Postponed(Temporary):
    """The server is to be left alone for longer than the caller will wait."""


def fetch(
    url: str,
    *,
    params: Mapping[str, str | int] | None = None,
    headers: Mapping[str, str] | None = None,
    form: Mapping[str, str] | None = None,
    trusted: bool = False,
    check: Callable[[httpx.Response], object] | None = None,
    tries: int = 3,
    patience: float = PATIENCE,
) -> httpx.Response:
    """GET a URL, or POST `form` to it. Return a 2xx or 304 response, or raise FetchError.

    Only an address that the operator chose is `trusted` to be private, and a redirect to another server
    ends that trust. `check` raises Temporary for a refusal that is dressed as a success.
    """
    try:
        target = httpx.URL(url).copy_merge_params(params) if params else httpx.URL(url)
        request = httpx.Request("POST" if form else "GET", target, headers=headers, data=form)
    except (httpx.InvalidURL, ValueError) as error:
        raise FetchError(f"{url!r} is not a web address: {error}") from error
    failure: Temporary | None = None
    while True:
        try:
            return _follow(request, trusted, check, patience)
        except Postponed as wait:
            raise (Postponed(f"{failure} {wait}", failure.status) if failure else wait) from failure
        except Temporary as error:
            failure, tries = error, tries - 1
            if tries < 1:
                raise


def in_reach(url: str) -> bool:
    """Whether NEWSMONITOR_OFFLINE lets this URL be fetched."""
    return not settings.OFFLINE or addresses.is_loopback(origin(url)[1])


def origin(url: str | httpx.URL) -> tuple[str, str, int | None]:
    try:
        parts = httpx.URL(url)
        return parts.scheme, parts.host, parts.port
    except httpx.InvalidURL, ValueError:
        return "", "", None


def _follow(
    request: httpx.Request, trusted: bool, check: Callable[[httpx.Response], object] | None, patience: float
) -> httpx.Response:
    asked = request.url
    for _ in range(MAX_REDIRECTS + 1):
        trusted = trusted and origin(request.url) == origin(asked)
        candidates = _vetted_addresses(request.url, trusted)
        _wait_turn(request.url, patience)
        response = None
        try:
            response = _send(request, candidates)
            if not response.has_redirect_location:
                _judge(response, check)
                Host.objects.filter(name=_host(asked), strikes__gt=0).update(strikes=0)
                return response
            request = httpx.Request("GET", request.url.join(response.headers["Location"]))
        except Temporary:
            _back_off(asked, _retry_after(response) if response else 0)
            raise
        except (httpx.InvalidURL, ValueError) as error:
            raise FetchError(f"{asked.host} sent a broken address: {error}") from error
    raise FetchError(f"{asked.host} redirected more than {MAX_REDIRECTS} times.")


def _vetted_addresses(url: httpx.URL, trusted: bool) -> list[str]:
    scheme, host, port = origin(url)
    if scheme not in ("http", "https") or not host or not 0 < (port or 80) < 2**16:
        raise FetchError(f"{str(url)!r} is not a web address.")
    if not in_reach(str(url)):
        raise FetchError(f"{host} is not on this machine, and NEWSMONITOR_OFFLINE is set.")
    try:
        found = addresses.resolve(url.raw_host.decode())
    except (OSError, UnicodeError) as error:
        raise Unreachable(f"{host} could not be looked up: {error}") from error
    if not all(addresses.is_allowed(address, trusted=trusted) for address in found):
        raise FetchError(f"{host} has a private address, which may not be fetched.")
    return found


def _send(request: httpx.Request, candidates: list[str]) -> httpx.Response:
    try:
        for address in candidates[:-1][:2]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return _exchange(request, address)
        return _exchange(request, candidates[-1])
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        raise Unreachable(f"{request.url.host} could not be reached: {error}") from error
    except httpx.TimeoutException as error:
        raise Temporary(f"{request.url.host} did not answer in time.") from error
    except httpx.HTTPError as error:
        raise Temporary(f"{request.url.host} broke off its reply: {error}") from error


def _exchange(request: httpx.Request, address: str) -> httpx.Response:
    """Connect to the very address that was vetted, since a second look-up could give another."""
    host = request.url.host
    headers = request.headers.copy()
    headers.update({"User-Agent": settings.USER_AGENT, "Accept-Encoding": "gzip"})
    deadline = time.monotonic() + 3 * TIMEOUT
    with (
        httpx.Client(verify=_certificates(), timeout=TIMEOUT, trust_env=False) as client,
        client.stream(
            request.method,
            request.url.copy_with(host=address),
            headers=headers,
            content=request.content,
            extensions={"sni_hostname": request.url.raw_host.decode()},
        ) as response,
    ):
        # Other encodings can unpack one chunk to gigabytes before the limit is looked at.
        if response.headers.get("Content-Encoding", "").lower() not in ("", "gzip", "identity"):
            raise FetchError(f"{host} sent an encoding that was not asked for.")
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_BYTES:
                raise FetchError(f"{host} sent more than {MAX_BYTES // 10**6} MB.")
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("too slow")
    response.headers.pop("Content-Encoding", None)
    return httpx.Response(
        response.status_code, headers=response.headers, content=bytes(body), request=request
    )


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _judge(response: httpx.Response, check: Callable[[httpx.Response], object] | None) -> None:
    status = response.status_code
    if not response.is_success and status != httpx.codes.NOT_MODIFIED:
        kind = Temporary if response.is_server_error or status in (408, 429) else FetchError
        raise kind(f"{response.url.host} answered {status} {response.reason_phrase}.", status)
    if check:
        check(response)


def _host(url: httpx.URL) -> str:
    return url.netloc.decode()


def _wait_turn(url: httpx.URL, patience: float) -> None:
    """Look again after each sleep: meanwhile another worker may have been told to back off."""
    while True:
        with transaction.atomic():
            host, _ = Host.objects.select_for_update().get_or_create(
                name=_host(url), defaults={"free_at": timezone.now()}
            )
            wait = (host.free_at - timezone.now()).total_seconds()
            if wait <= 0:
                host.free_at = timezone.now() + timedelta(seconds=settings.REQUEST_INTERVAL)
                host.save()
                return
        if wait > patience + settings.REQUEST_INTERVAL:
            until = timezone.localtime(host.free_at)
            raise Postponed(f"{url.host} is left alone after a failure, until {until:%H:%M:%S %Z}.")
        time.sleep(wait)


def _back_off(url: httpx.URL, retry_after: float) -> None:
    host = Host.objects.filter(name=_host(url))
    intervals = min(2 ** (host.get().strikes + 1), MAX_BACK_OFF)
    until = timezone.now() + timedelta(seconds=max(retry_after, intervals * settings.REQUEST_INTERVAL))
    host.update(strikes=F("strikes") + 1, free_at=Greatest("free_at", until))


def _retry_after(response: httpx.Response) -> float:
    value = response.headers.get("Retry-After", "")
    try:
        if value.isdigit():
            return min(float(value), MAX_RETRY_AFTER)
        moment = parsedate_to_datetime(value)
    except ValueError, OverflowError:
        return 0
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    return min((moment - timezone.now()).total_seconds(), MAX_RETRY_AFTER)
