import { appendFile, mkdir, readFile, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../../errors';
import { inTurn } from '../../storage/lock';
import { digest } from '../../storage/ownNames';

const ROTATE_AT_BYTES = 512 * 1024;
const MOST_LISTED = 1000;

export type CreatedFile = {
	file: string;
	path: string;
	/** `local`, or the server and account. */
	location: string;
	entity: string;
	records: number;
	bytes: number;
	writtenAt: string;
	executionId: string;
};

/**
 * The files that one workflow wrote, a JSON line each. Lines are only ever appended, so that
 * several processes can share it. A full journal replaces the one before it.
 */
export class Journal {
	private readonly path: string;

	constructor(
		private readonly folder: string,
		workflowId: string,
	) {
		this.path = join(folder, `created-${digest(workflowId)}.jsonl`);
	}

	async add(file: CreatedFile): Promise<void> {
		await inTurn(this.path, async () => {
			await mkdir(this.folder, { recursive: true });
			// The line break in front ends whatever a crash left unfinished.
			await appendFile(this.path, `\n${JSON.stringify({ version: 1, ...file })}`);
			if ((await stat(this.path)).size > ROTATE_AT_BYTES) {
				await rename(this.path, `${this.path}.old`);
			}
		});
	}

	/** Newest first, each file once. */
	async list(): Promise<CreatedFile[]> {
		const texts = await Promise.all([`${this.path}.old`, this.path].map(readIfPresent));
		const files = new Map<string, CreatedFile>();
		for (const line of texts.join('\n').split('\n').reverse()) {
			const file = parseLine(line);
			const key = `${file?.location} ${file?.path}`;
			if (file && !files.has(key) && files.size < MOST_LISTED) files.set(key, file);
		}
		return [...files.values()];
	}
}

function readIfPresent(path: string): Promise<string> {
	return readFile(path, 'utf8').catch((error) =>
		codeOf(error) === 'ENOENT' ? '' : Promise.reject(error),
	);
}

function parseLine(line: string): CreatedFile | undefined {
	try {
		const file = JSON.parse(line) as CreatedFile & { version?: number };
		delete file.version;
		return file;
	} catch {
		return undefined;
	}
}
