// Load for server.mjs (pong) or arena.mjs, on 127.0.0.1 only.
// usage: node load.mjs pong|arena ROOMS SECONDS [port=2567] [serverPid]
// Prints "measuring" after its warm-up, and then one JSON line.
// With serverPid (Linux) it also reports the server's CPU per room-second.
import { readFileSync } from "node:fs";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const game = process.argv[2];
const [rooms = 100, seconds = 5, port = 2567, serverPid] = process.argv.slice(3).map(Number);
const HOST = "127.0.0.1", WARMUP_MS = 3000;
const JOIN_ROOM = 10, ROOM_DATA = 13, ROOM_STATE_PATCH = 15;

// A short masked client frame; the all-zero mask leaves the payload as it is.
const frame = (opcode, bytes) => Buffer.from([0x80 | opcode, 0x80 | bytes.length, 0, 0, 0, 0, ...bytes]);
const input = (...bytes) => frame(2, [ROOM_DATA, 0xa5, ...Buffer.from("input"), ...bytes.map((n) => n & 255)]);
const UP_DOWN = [input(1), input(-1)];
const COMPASS = [[10, 0], [7, 7], [0, 10], [-7, 7], [-10, 0], [-7, -7], [0, -10], [7, -7]].map((way) => input(0x92, ...way));
// The arena's players turn as those of twistedgames/bench/games.py do.
const { seats, inputHz, choose } = {
  pong: { seats: 2, inputHz: 30, choose: (seat, elapsed) => UP_DOWN[Math.floor(elapsed * 2) % 2] },
  arena: { seats: 32, inputHz: 10, choose: (seat, elapsed) => COMPASS[(seat + Math.floor(elapsed / 2 + seat / 7) * (seat % 3 + 1)) % 8] },
}[game];
const readBuffer = Buffer.alloc(65536);
let updates = 0, bytes = 0, dropped = 0;

async function join() {
  const reply = await fetch(`http://${HOST}:${port}/matchmake/joinOrCreate/${game}`, {
    method: "POST", headers: { "content-type": "application/json" }, body: "{}",
  });
  const { processId, roomId, sessionId } = await reply.json();
  return new Promise((resolve, reject) => {
    let upgraded = false, rest = null;
    const onData = (n) => {
      bytes += n;
      let data = readBuffer.subarray(0, n), at = 0;
      if (rest) data = Buffer.concat([rest, data]);
      if (!upgraded) {
        const end = data.indexOf("\r\n\r\n");
        if (end < 0) { rest = Buffer.from(data); return; }
        upgraded = true;
        at = end + 4;
      }
      while (at + 2 <= data.length) {
        let size = data[at + 1], start = at + 2;
        if (size === 126) {
          if (at + 4 > data.length) break;
          size = data.readUInt16BE(start);
          start += 2;
        }
        if (start + size > data.length) break;
        const opcode = data[at] & 15, code = data[start] & 31;
        if (opcode === 9) socket.write(frame(10, []));
        else if (opcode === 2 && code === ROOM_STATE_PATCH) updates++;
        else if (opcode === 2 && code === JOIN_ROOM) { socket.write(frame(2, [JOIN_ROOM])); resolve(socket); }
        at = start + size;
      }
      rest = at < data.length ? Buffer.from(data.subarray(at)) : null;
    };
    const socket = net.connect({ host: HOST, port, noDelay: true, onread: { buffer: readBuffer, callback: onData } });
    socket.on("error", reject).on("close", () => { dropped++; reject(new Error("closed before joining")); });
    socket.write(`GET /${processId}/${roomId}?sessionId=${sessionId} HTTP/1.1\r\nHost: ${HOST}\r\n` +
      "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n" +
      "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n");
  });
}

function serverCpuMicros() {
  if (!serverPid) return NaN;
  const fields = readFileSync(`/proc/${serverPid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 1e4; // utime + stime, at 100 ticks a second
}

const clients = [];
while (clients.length < rooms * seats) {
  const batch = Math.min(20, rooms * seats - clients.length);
  clients.push(...await Promise.all(Array.from({ length: batch }, join)));
}

// Inputs are spread evenly over time, as those of unsynchronised players would be.
const began = performance.now();
let sent = 0;
setInterval(() => {
  const elapsed = (performance.now() - began) / 1000;
  const due = elapsed * inputHz * clients.length;
  for (; sent < due; sent++) clients[sent % clients.length].write(choose(sent % seats, elapsed));
}, 1);

await sleep(WARMUP_MS);
console.log("measuring");
updates = bytes = 0;
const t0 = performance.now(), sent0 = sent, cpu0 = serverCpuMicros(), own0 = process.cpuUsage();
await sleep(seconds * 1000);
const wall = (performance.now() - t0) / 1000, own = process.cpuUsage(own0);
const round = (x) => Math.round(x * 100) / 100;
console.log(JSON.stringify({
  rooms, seconds: round(wall), dropped,
  updates_per_client_second: round(updates / clients.length / wall),
  inputs_per_client_second: round((sent - sent0) / clients.length / wall),
  bytes_per_client_second: round(bytes / clients.length / wall),
  server_cpu_us_per_room_second: round((serverCpuMicros() - cpu0) / rooms / wall),
  generator_cpu_fraction: round((own.user + own.system) / 1e6 / wall),
}));
process.exit(0);
