/** Holds a command's output in bounded memory: all of it while it is small, then only its error lines and its end. */

const wholeBytes = 8 * 1024 * 1024;
/** What stays of the start of a longer output. */
const headBytes = 2 * 1024 * 1024;
const errorBytes = 512 * 1024;
const tailBytes = 128 * 1024;
const lineBytes = 2000;
const errorWord = /error|Error|ERROR|ERR!|fail|Fail|FAIL|fatal|panic|Exception|Traceback|not ok |\.\w+[:(]\d+[:,]\d+/g;

export interface Output {
  text: string;
  /** Every byte that the command wrote. */
  bytes: number;
  /** Whether `text` lacks some of them. */
  cut: boolean;
}

export class OutputCollector {
  private readonly head: Buffer[] = [];
  private readonly errors: Buffer[] = [];
  private readonly shapes = new Map<string, number>();
  private errorSize = 0;
  private tail?: Buffer;
  private tailSize = 0;
  private bytes = 0;

  /** Copies what it keeps, so the caller may reuse the chunk. */
  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    if (this.bytes <= wholeBytes) return void this.head.push(Buffer.from(chunk));
    if (!this.tail) {
      this.tail = Buffer.allocUnsafe(2 * tailBytes);
      const whole = Buffer.concat(this.head.splice(0));
      this.head.push(Buffer.from(whole.subarray(0, headBytes)));
      this.addToTail(this.tail, whole.subarray(headBytes));
    }
    this.addToTail(this.tail, chunk);
  }

  private addToTail(tail: Buffer, chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length; ) {
      const copied = chunk.copy(tail, this.tailSize, offset);
      offset += copied;
      this.tailSize += copied;
      if (this.tailSize === tail.length) this.retireHalf(tail);
    }
  }

  private retireHalf(tail: Buffer): void {
    const end = tail.subarray(tailBytes - lineBytes, tailBytes).lastIndexOf(10) + 1;
    const size = end > 0 ? tailBytes - lineBytes + end : tailBytes;
    if (this.errorSize < errorBytes) this.keepErrorLines(tail.toString('latin1', 0, size));
    tail.copyWithin(0, size);
    this.tailSize -= size;
  }

  private keepErrorLines(text: string): void {
    errorWord.lastIndex = 0;
    for (let hit = errorWord.exec(text); hit && this.errorSize < errorBytes; hit = errorWord.exec(text)) {
      const start = Math.max(text.lastIndexOf('\n', hit.index) + 1, hit.index - lineBytes / 4);
      const end = text.indexOf('\n', hit.index) + 1 || text.length;
      errorWord.lastIndex = end;
      const line = text.slice(start, Math.min(end, start + lineBytes)).trimEnd();
      // A flood of one line, counters aside, must not crowd out a different error further on.
      const shape = line.replace(/\d+/g, '');
      const seen = this.shapes.get(shape) ?? 0;
      if (seen >= 20) continue;
      const kept = Buffer.from(`${line}\n`, 'latin1');
      // Through a buffer, because a slice of a string keeps the whole string alive.
      this.shapes.set(seen > 0 ? shape : Buffer.from(shape, 'latin1').toString('latin1'), seen + 1);
      this.errors.push(kept);
      this.errorSize += kept.length;
    }
  }

  finish(): Output {
    const tail = this.tail?.subarray(0, this.tailSize) ?? Buffer.alloc(0);
    const head = Buffer.concat(this.head);
    const cut = head.length + tail.length < this.bytes;
    const gap = `\n[${this.bytes - head.length - tail.length} bytes of output left out, apart from their error lines]\n`;
    const parts = cut ? [head, Buffer.from(gap), ...this.errors, tail] : [head, tail];
    return { text: Buffer.concat(parts).toString('utf8'), bytes: this.bytes, cut };
  }
}
