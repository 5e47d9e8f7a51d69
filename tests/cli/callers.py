import httpx


def is_limited(url, sender, forwarded_for):
    """Whether a request with no token, sent from this loopback address, meets the rate limit."""
    transport = httpx.HTTPTransport(local_address=sender, verify=False)  # no TLS is used, and loading its roots is slow
    with httpx.Client(transport=transport, trust_env=False) as caller:
        return caller.get(f"{url}/v1/keys", headers={"X-Forwarded-For": forwarded_for}).status_code == 429
