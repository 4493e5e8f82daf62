import pytest


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.example:8765"},
        {"Host": "127.0.0.1.example", "Origin": "http://127.0.0.1.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_sites_can_neither_read_nor_post(client, headers):
    answers = client.get("api/map", headers=headers), client.post("api/search", content=b"flour", headers=headers)
    assert [(answer.status_code, list(answer.json())) for answer in answers] == [(403, ["error"])] * 2


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1", "[::1]:80"])
def test_the_page_may_ask_through_a_tunnel(client, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert client.post("api/search", content=b"flour", headers=headers).status_code == 200


def test_another_site_may_link_to_the_page_but_not_frame_it(client):
    response = client.get("", headers={"Sec-Fetch-Site": "cross-site"})
    policy = response.headers["Content-Security-Policy"]
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in policy and "default-src 'none'" in policy and "unsafe" not in policy
