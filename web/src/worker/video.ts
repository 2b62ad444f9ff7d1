// A video, made with the browser's own encoder.

import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  type VideoCodec,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";

/** The codecs for each container, the most widely played first. */
const CODECS: Record<string, VideoCodec[]> = { mp4: ["avc", "vp9", "av1"], webm: ["vp9", "vp8", "av1"] };

/** Cells are far harder to compress than a camera's picture, for which a tenth of this would do. */
const BITS_PER_PIXEL = 0.6;
const MAX_BITS_PER_SECOND = 60e6;

export class VideoWriter {
  private frames = 0;

  private constructor(
    private readonly output: Output<Mp4OutputFormat | WebMOutputFormat, BufferTarget>,
    private readonly source: VideoSampleSource,
    private readonly size: { codedWidth: number; codedHeight: number },
    private readonly frameRate: number,
  ) {}

  static async start(container: string, width: number, height: number, frameRate: number): Promise<VideoWriter> {
    const bitrate = Math.ceil(Math.min(width * height * frameRate * BITS_PER_PIXEL, MAX_BITS_PER_SECOND));
    const codec = await getFirstEncodableVideoCodec(CODECS[container], { width, height, bitrate });
    if (!codec) throw new Error(`this browser has no encoder for a .${container} of ${width}x${height}`);
    const format = container === "mp4" ? new Mp4OutputFormat() : new WebMOutputFormat();
    const output = new Output({ format, target: new BufferTarget() });
    const source = new VideoSampleSource({ codec, bitrate });
    output.addVideoTrack(source, { frameRate });
    await output.start();
    return new VideoWriter(output, source, { codedWidth: width, codedHeight: height }, frameRate);
  }

  async add(rgba: Uint8Array): Promise<void> {
    const timing = { timestamp: this.frames++ / this.frameRate, duration: 1 / this.frameRate };
    const sample = new VideoSample(rgba, { format: "RGBX", ...this.size, ...timing });
    await this.source.add(sample).finally(() => sample.close());
  }

  async finish(): Promise<ArrayBuffer | null> {
    await this.output.finalize();
    return this.output.target.buffer;
  }

  cancel(): void {
    if (this.output.state === "started") void this.output.cancel();
  }
}
