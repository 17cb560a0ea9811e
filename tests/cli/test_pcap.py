"""Streams inside pcap and pcapng files: finding them, reassembling them and reporting loss."""

import itertools
import random
import struct

import traffic
from support import CONVNET, NAMES, TINY, ToolTest, for_each_capture, packet_spans
from traffic import ACK, ETHERNET, FIN, RAW, Connection, Peer, ip, ipv4, ipv6, pcap, pcapng, tcp

STREAM = TINY.read_bytes()
OTHER_STREAM = NAMES.read_bytes()
V4 = Connection()
V6 = Connection(Peer("2001:db8::2", 40000), Peer("2001:db8::1", 4242))
OTHER = Connection(Peer("192.0.2.3", 50000), Peer("192.0.2.1", 80))

REAL_PCAPS = "pcap/*.pcap*"
REAL_STREAMS = "pcap/*.stream*.bin"


def pcap_of(segments, **options):
    return pcap(map(ip, segments), **options)


def interleaved(*lists):
    return [item for items in itertools.zip_longest(*lists) for item in items if item]


def recut(connection, data, chance, overlap=0):
    """Segments of random sizes, each reaching up to `overlap` bytes into the next."""
    edges = [0, *sorted(chance.sample(range(1, len(data)), 200)), len(data)]
    return [
        connection.segment(start, data[start : end + chance.randint(0, overlap)])
        for start, end in zip(edges, edges[1:])
    ]


def shuffled(segments, chance):
    return chance.sample(segments, len(segments))


class PcapTest(ToolTest):
    def export(self, capture, *options, **expected):
        return self.run_tool("export", "-f", "raw", *options, self.file_of(capture), **expected)

    def assert_holds(self, capture, *streams, options=()):
        """The capture has just these streams, in this order, and nothing to complain of."""
        listed = self.rows("streams", "show", *options, self.file_of(capture))
        self.assertEqual([row["bytes"] for row in listed], list(map(len, streams)))
        for number, stream in enumerate(streams, 1):
            choice = ["--stream", number] if len(streams) > 1 else []
            result = self.export(capture, *options, *choice)
            self.assert_same_bytes(result.stdout, stream)
            self.assertEqual(result.stderr, "")


class RealCaptures(PcapTest):
    @for_each_capture(REAL_PCAPS)
    def streams_are_exact(self, capture):
        streams = sorted(capture.parent.glob(f"{capture.stem}.stream*.bin"))
        self.assert_holds(capture.read_bytes(), *(path.read_bytes() for path in streams))

    @for_each_capture(REAL_PCAPS)
    def read_from_a_pipe(self, capture):
        piped = capture.read_bytes()
        result = self.run_tool("export", "-f", "raw", "--stream", 1, "-", stdin=piped)
        self.assert_same_bytes(result.stdout, capture.with_suffix(".stream1.bin").read_bytes())

    @for_each_capture(REAL_PCAPS)
    def dump_shows_both_directions(self, capture):
        lines = self.jsonl("dump", "--stream", 1, capture)
        replies = [line for line in lines if line.get("direction") == "recorder"]
        self.assertEqual([line["packet"] for line in replies], ["acknowledge", "selection"])
        sent = [line for line in lines if line not in replies]
        self.assert_same(sent, self.jsonl("dump", capture.with_suffix(".stream1.bin")))


class Reassembly(PcapTest):
    def assert_reassembles(self, path, arrange, connection=V4):
        data = path.read_bytes()
        segments = arrange(data, random.Random(path.name))
        self.assert_holds(pcap_of(connection.handshake() + segments), data)

    @for_each_capture(REAL_STREAMS)
    def shuffled(self, path):
        self.assert_reassembles(path, lambda data, chance: shuffled(V4.cut(data), chance))

    @for_each_capture(REAL_STREAMS)
    def duplicated(self, path):
        self.assert_reassembles(path, lambda data, _: interleaved(V4.cut(data), V4.cut(data)))

    @for_each_capture(REAL_STREAMS)
    def recut(self, path):
        self.assert_reassembles(path, lambda data, chance: recut(V4, data, chance))

    @for_each_capture(REAL_STREAMS)
    def overlapping(self, path):
        self.assert_reassembles(path, lambda data, chance: recut(V4, data, chance, overlap=900))

    @for_each_capture(REAL_STREAMS)
    def wrapped_with_all_of_those(self, path):
        wrapping = V4._replace(client_start=2**32 - 10000)

        def arrange(data, chance):
            return shuffled(recut(wrapping, data, chance, overlap=900) + wrapping.cut(data), chance)

        self.assert_reassembles(path, arrange, wrapping)

    def test_sequence_wraps_at_the_syn(self):
        self.assert_holds(pcap_of(V4._replace(client_start=2**32 - 1).whole(STREAM)), STREAM)

    def test_single_bytes_backwards_after_the_fin(self):
        segments = [*V4.cut(STREAM, 1), V4.segment(len(STREAM), flags=FIN | ACK)]
        self.assert_holds(pcap_of(V4.handshake() + segments[::-1]), STREAM)

    def test_handshake_and_fin_doubled_and_shuffled_too(self):
        for seed in range(10):
            segments = shuffled(V4.whole(STREAM) * 2, random.Random(seed))
            self.assert_holds(pcap_of(segments), STREAM)

    def test_retransmission_after_the_close(self):
        self.assert_holds(pcap_of(V4.whole(STREAM) + V4.cut(STREAM)), STREAM)

    def test_no_syn(self):
        self.assert_holds(pcap_of(V4.cut(STREAM)), STREAM)

    def test_no_syn_and_the_first_segment_late(self):
        first, second, *rest = V4.cut(STREAM)
        self.assert_holds(pcap_of([second, first, *rest]), STREAM)

    def test_no_syn_and_no_metadata(self):
        data = CONVNET.read_bytes()
        _, (start, _), *_ = packet_spans(data)
        self.assert_same_bytes(self.export(pcap_of(V4.cut(data[start:]))).stdout, data[start:])

    def test_the_application_may_be_the_tcp_server(self):
        self.assert_holds(pcap_of(V4.handshake() + V4.reversed().cut(STREAM)), STREAM)

    def test_port_reuse_whose_syn_was_missed(self):
        again = V4._replace(client_start=V4.client_start + 200000).cut(OTHER_STREAM)
        capture = self.file_of(pcap_of(V4.whole(STREAM) + again))
        sizes = [row["bytes"] for row in self.rows("streams", capture)]
        self.assertEqual(sizes, [len(STREAM), len(OTHER_STREAM)])

    def test_port_reuse(self):
        opened = V4.handshake() + V4.cut(STREAM)
        endings = {
            "fin": V4.whole(STREAM),
            "reset": [*opened, V4.segment(len(STREAM), flags=traffic.RST)],
            "unseen": opened,
        }
        again = V4._replace(client_start=500, server_start=9).whole(OTHER_STREAM)
        for name, first in endings.items():
            with self.subTest(name):
                self.assert_holds(pcap_of(first + again), STREAM, OTHER_STREAM)


class Layers(PcapTest):
    def test_every_link_type(self):
        for (name, link), connection in itertools.product(traffic.LINKS.items(), (V4, V6)):
            with self.subTest(link=name, address=connection.client.address):
                self.assert_holds(pcap_of(connection.whole(STREAM), link=link), STREAM)

    def test_link_types_of_one_ip_version(self):
        for number, connection in (228, V4), (229, V6):
            link = RAW._replace(type=number)
            self.assert_holds(pcap_of(connection.whole(STREAM), link=link), STREAM)

    def test_unknown_link_type_is_refused(self):
        capture = pcap_of(V4.whole(STREAM), link=RAW._replace(type=105))
        self.assert_mentions(self.refusal("dump", self.file_of(capture)), "link type")

    def test_either_precision_and_byte_order(self):
        for magic, order in itertools.product((traffic.MICROSECONDS, traffic.NANOSECONDS), "<>"):
            with self.subTest(magic=magic, order=order):
                self.assert_holds(pcap_of(V4.whole(STREAM), magic=magic, order=order), STREAM)

    def test_ip_and_tcp_options(self):
        no_ops = b"\1" * 12
        packets = [ipv4(s, tcp(s, no_ops), options=no_ops) for s in V4.whole(STREAM)]
        self.assert_holds(pcap(packets), STREAM)

    def test_ipv6_extension_headers(self):
        # Each names the next. The fragment is a whole packet, and AH counts in its own units.
        chain = b"".join(
            bytes([following, length]).ljust(size, b"\0")
            for following, length, size in [
                (traffic.ROUTING, 0, 8),
                (traffic.FRAGMENT, 2, 24),
                (traffic.AUTHENTICATION, 0, 8),
                (traffic.DESTINATION_OPTIONS, 4, 24),
                (traffic.TCP, 1, 16),
            ]
        )
        packets = [ipv6(s, chain + tcp(s), traffic.HOP_BY_HOP) for s in V6.whole(STREAM)]
        self.assert_holds(pcap(packets), STREAM)

    def test_ethernet_padding_is_not_data(self):
        for connection in V4, V6:
            packets = [ip(segment) + b"\xaa" * 6 for segment in connection.whole(STREAM, 3)]
            self.assert_holds(pcap(packets), STREAM)

    def test_zero_ip_length_from_offload(self):
        for connection, at in (V4, 2), (V6, 4):
            packets = [p[:at] + bytes(2) + p[at + 2 :] for p in map(ip, connection.cut(STREAM))]
            self.assert_holds(pcap([*map(ip, connection.handshake()), *packets]), STREAM)

    def test_pcapng_with_like_interfaces(self):
        self.assert_holds(pcapng(map(ip, V4.whole(STREAM)), [(ETHERNET, 65535)] * 2), STREAM)

    def test_pcapng_with_unlike_interfaces_names_the_cause_and_the_way_out(self):
        for cause, second in ("link type", (RAW, 65535)), ("snap length", (ETHERNET, 2000)):
            with self.subTest(cause):
                capture = pcapng(map(ip, V4.whole(STREAM)), [(ETHERNET, 65535), second])
                message = self.refusal("dump", self.file_of(capture))
                self.assert_mentions(message, "interfaces", cause)
                self.assertRegex(message, "tshark|editcap")


class Search(PcapTest):
    TWO = pcap_of(interleaved(V4.whole(STREAM), OTHER.whole(OTHER_STREAM)))

    def unrelated_packets(self):
        def to_port(port):
            return OTHER._replace(server=Peer("192.0.2.9", port))

        segments = [
            *to_port(80).whole(b"GET / HTTP/1.1\r\n\r\n" * 99),
            *to_port(443).cut(random.Random(1).randbytes(9000))[::2],
            *to_port(9).whole(bytes(9000)),
            *to_port(7).whole(b""),
        ]
        return [*map(ip, segments), *(ipv4(s, tcp(s), traffic.UDP) for s in V4.cut(OTHER_STREAM))]

    def test_unrelated_traffic_and_its_losses_are_ignored(self):
        packets = interleaved(self.unrelated_packets(), list(map(ip, V4.whole(STREAM))))
        self.assert_holds(pcap(packets), STREAM)

    def test_a_capture_without_a_stream_is_refused(self):
        for packets in self.unrelated_packets(), []:
            self.assert_mentions(self.refusal("dump", self.file_of(pcap(packets))), "no TCP")

    def test_connections_of_one_pid_are_kept_apart(self):
        segments = interleaved(V4.whole(STREAM), OTHER.whole(STREAM), V6.whole(STREAM))
        self.assert_holds(pcap_of(segments), STREAM, STREAM, STREAM)

    def test_export_asks_which_stream(self):
        output = self.scratch() / "out.bin"
        self.assert_mentions(self.export(self.TWO, "-o", output, status=2).stderr, "--stream")
        self.assertFalse(output.exists())

    def test_port_matches_either_end(self):
        self.assert_holds(self.TWO, STREAM, options=["--port", V4.server.port])
        self.assert_holds(self.TWO, OTHER_STREAM, options=["--port", OTHER.client.port])

    def test_filter(self):
        self.assert_holds(self.TWO, OTHER_STREAM, options=["--filter", "host 192.0.2.3"])

    def test_port_and_filter_must_both_match(self):
        options = "--port", V4.server.port, "--filter", "host 192.0.2.3"
        self.assert_mentions(self.refusal("dump", *options, self.file_of(self.TWO)), "no TCP")

    def test_bad_port_or_filter_is_refused(self):
        path = self.file_of(self.TWO)
        self.assert_mentions(self.refusal("dump", "--port", 65536, path), "--port")
        self.assert_mentions(self.refusal("dump", "--filter", "tcp and and", path), "filter")

    def test_the_words_of_a_filter_are_not_taken_for_a_cause(self):
        for port in ("alloc", "malloc"):
            said = self.refusal("dump", "--filter", f"tcp port {port}", self.file_of(self.TWO))
            self.assert_mentions(said, "the filter cannot be used", port)


class Loss(PcapTest):
    DATA = CONVNET.read_bytes()
    SIZE = 200
    VICTIM = 300
    START = VICTIM * SIZE
    END = START + SIZE

    def with_victim(self, replace, connection=V4):
        """The packets of DATA, with those that `replace` gives in place of one segment."""
        segments = connection.whole(self.DATA, self.SIZE)
        at = len(connection.handshake()) + self.VICTIM
        return [*map(ip, segments[:at]), *replace(segments[at]), *map(ip, segments[at + 1 :])]

    def assert_loses(self, capture, start, end, *words):
        """Reports that these bytes are lost, invents nothing, and keeps the packets around them."""
        path = self.file_of(capture)
        message = self.run_tool("dump", path, status=1).stderr
        self.assert_mentions(message, f"{end - start} bytes", *words)
        spans = list(packet_spans(self.DATA))
        hit = [span for span in spans if span[0] < end and start < span[1]]
        whole = self.jsonl("dump", CONVNET)
        found = self.jsonl("dump", path, status=1)
        # An offset counts only the bytes that arrived.
        for line in found:
            line["offset"] += end - start if line["offset"] >= start else 0

        def untouched(lines):
            return [line for line in lines if not hit[0][0] <= line["offset"] < hit[-1][1]]

        self.assert_same(untouched(found), untouched(whole))
        genuine = set(map(str, whole))
        self.assertEqual([line for line in found if str(line) not in genuine], [])
        arrived = self.DATA[:start] + self.DATA[end:]
        self.assert_same_bytes(self.export(capture, status=1).stdout, arrived)

    def test_gap(self):
        self.assert_loses(pcap(self.with_victim(lambda _: [])), self.START, self.END)

    def test_gap_before_the_fin(self):
        *_, (start, end) = packet_spans(self.DATA)
        segments = V4.handshake() + V4.cut(self.DATA[:start]) + [V4.segment(end, flags=FIN | ACK)]
        self.assert_loses(pcap_of(segments), start, end)

    def test_short_snap_length(self):
        # Only the one segment of double size exceeds the snap length.
        segments = V4.cut(self.DATA, self.SIZE)
        long = V4.segment(self.START, self.DATA[self.START : self.END + self.SIZE])
        segments[self.VICTIM : self.VICTIM + 2] = [long]
        capture = pcap_of(V4.handshake() + segments, snap=len(ETHERNET.frame(ip(segments[0]))))
        self.assert_loses(capture, self.END, self.END + self.SIZE, "snap length")

    def test_snapped_segments_that_are_sent_again_are_not_lost(self):
        chance = random.Random(1)
        snapped, resent = V4.cut(self.DATA, 3000), V4.cut(self.DATA, self.SIZE)
        for order in (snapped + resent, shuffled(snapped + resent, chance)):
            capture = pcap_of(V4.handshake() + order, snap=len(ETHERNET.frame(ip(resent[0]))))
            self.assert_holds(capture, self.DATA)

    def test_snap_length_that_cuts_every_segment(self):
        capture = pcap_of(V4.whole(self.DATA, 1400), snap=200)
        self.assert_mentions(self.export(capture, status=1).stderr, "snap length")

    def assert_fragments_are_lost(self, fragments, connection):
        capture = pcap(self.with_victim(fragments, connection))
        self.assert_mentions(self.export(capture, status=1).stderr, "fragment")

    def test_ipv4_fragments(self):
        def fragments(segment):
            body, more = tcp(segment), 0x2000
            return [ipv4(segment, body[:64], fragment=more), ipv4(segment, body[64:], fragment=8)]

        self.assert_fragments_are_lost(fragments, V4)

    def test_ipv6_fragments(self):
        def fragments(segment):
            body, more = tcp(segment), 1
            return [
                ipv6(segment, struct.pack(">BxHI", traffic.TCP, place, 7) + part, traffic.FRAGMENT)
                for place, part in [(more, body[:64]), (64, body[64:])]
            ]

        self.assert_fragments_are_lost(fragments, V6)

    def test_file_cut_inside_a_frame(self):
        capture = pcap_of(V4.handshake() + V4.cut(STREAM) + OTHER.handshake())
        self.assert_same_bytes(self.export(capture[:-5], status=1).stdout, STREAM)

    def test_file_cut_inside_its_header(self):
        self.assert_mentions(self.refusal("dump", self.file_of(pcap([])[:10])), "pcap")
