// A game's pictures and sounds, by their paths among its files.

const SAMPLE_RATE = 44100;

/** A file that this browser cannot decode is left out. `read(paths)` resolves to blobs. */
export async function decodeMedia(pictures, sounds, read) {
  const audio = new OfflineAudioContext(1, 1, SAMPLE_RATE);
  const decodeAll = async (paths, decode) => {
    const decoded = await Promise.allSettled((await read(paths)).map(decode));
    return new Map(paths.map((path, index) => [path, decoded[index].value]));
  };
  return {
    pictures: await decodeAll(pictures, (blob) => createImageBitmap(blob)),
    sounds: await decodeAll(sounds, async (blob) => audio.decodeAudioData(await blob.arrayBuffer())),
  };
}
