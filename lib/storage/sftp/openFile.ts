import type { SFTPWrapper } from 'ssh2';
import type { Send } from './connection';

const MOST_REQUEST_BYTES = 256 * 1024;

/** A handle, which is good only on the connection that opened it. */
export interface OpenFile {
	handle: Buffer;
	/** The most that one read or write can carry. */
	requestBytes: number;
	request<T = void>(send: Send<T>): Promise<T>;
	close(): Promise<void>;
}

/**
 * ssh2 splits a larger request into several, which later ones overtake. A server that ignores
 * offsets would scramble the file.
 */
export function requestBytesOf(sftp: SFTPWrapper): number {
	const { _maxReadLen = 16_384, _maxWriteLen = 16_384 } = sftp as unknown as Record<string, number>;
	return Math.min(MOST_REQUEST_BYTES, _maxReadLen, _maxWriteLen);
}
