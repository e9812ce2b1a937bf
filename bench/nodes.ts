import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { INode } from 'n8n-workflow';
import { node, postProcess, read, write } from '../scripts/n8n/workflows';
import { startFileServer } from '../scripts/servers/fileServers';
import { ORDER_TYPES, csvOf, rowsOf } from './data';
import { median, ms, printHeader, printRow, ratio } from './measure';
import { type MeasuredN8n, withN8n } from './n8n';

const RUNS = 15;
const WARM_UPS = 2;

/** Nodes whose names start with "Timed" count. */
interface Race {
	name: string;
	peerName?: string;
	pack(n8n: MeasuredN8n): Promise<INode[]> | INode[];
	peer?: Race['pack'];
}

async function timeOf(n8n: MeasuredN8n, build: Race['pack']) {
	const reports = await n8n.repeat(await build(n8n), RUNS);
	const times = reports.map(({ nodes }) =>
		Object.entries(nodes).reduce(
			(sum, [name, { milliseconds }]) => (name.startsWith('Timed') ? sum + milliseconds : sum),
			0,
		),
	);
	return {
		...reports[0].nodes.Timed,
		milliseconds: median(times.slice(Math.min(WARM_UPS, times.length - 1))),
		first: times[0],
		peak: reports[0].growth,
	};
}

export async function runNodes(folder: string): Promise<void> {
	const files = join(folder, 'files');
	const text = csvOf(rowsOf('orders', 100_000));
	const small = csvOf(rowsOf('orders', 6));
	mkdirSync(join(files, 'small'), { recursive: true });
	writeFileSync(join(files, 'orders.csv'), text);
	for (let index = 0; index < 1000; index++) {
		writeFileSync(join(files, 'small', `${index}.csv`), small);
	}
	const [ftps, ftp, sftp] = [
		await startFileServer('vsftpd-explicit'),
		await startFileServer('vsftpd'),
		await startFileServer('openssh'),
	];
	for (const { root } of [ftps, ftp, sftp]) writeFileSync(join(root, 'orders.csv'), text);

	const fileName = 'orders.csv';
	const load = (name = 'Load', pattern = fileName): INode =>
		node(name, 'readWriteFile', 1, { fileSelector: join(files, pattern) });
	const save = (name: string, target: string): INode =>
		node(name, 'readWriteFile', 1, { operation: 'write', fileName: join(files, target) });
	const extract = (): INode => node('Timed', 'extractFromFile', 1);
	const convert = (): INode => node('Timed convert', 'convertToFile', 1.1);
	const local = (given: object = {}): INode[] => [read({ fileName, ...given }, 'Timed')];
	const remote =
		(server: typeof ftp): Race['pack'] =>
		async ({ client }) =>
			local({
				location: server.location,
				credentials: await client.addCredential(server.credentialType, server.credential),
			});
	const ownFtp =
		(server: typeof ftp): Race['pack'] =>
		async ({ client }) => {
			const credentials = await client.addCredential(server.location, server.credential);
			return [
				node('Timed download', 'ftp', 1, {
					protocol: server.location,
					path: join(server.root, fileName),
					credentials,
				}),
				extract(),
			];
		};
	const fieldsJson = JSON.stringify(
		Object.entries(ORDER_TYPES).map(([name, type]) => ({ name, type })),
	);
	const lf = { options: { lineEnding: 'lf' } };

	const groups: Race[][] = [
		[
			{
				name: 'Read, binary field',
				peerName: 'Extract From File',
				pack: () => [load(), read({ location: 'binary' }, 'Timed')],
				peer: () => [load(), extract()],
			},
			{
				name: 'Read, local',
				peerName: 'Read Files + Extract From File',
				pack: () => local(),
				peer: () => [load('Timed load'), extract()],
			},
			{
				name: 'Read, 1 KB',
				peerName: 'Read Files + Extract From File',
				pack: () => local({ fileName: 'small/0.csv' }),
				peer: () => [load('Timed load', 'small/0.csv'), extract()],
			},
			{
				name: 'Read, 1,000 files of 1 KB',
				peerName: 'Read Files + Extract From File',
				pack: () => local({ fileName: 'small/*.csv' }),
				peer: () => [load('Timed load', 'small/*.csv'), extract()],
			},
			{
				name: 'Read, FTPS',
				peerName: 'FTP (no TLS) + Extract From File',
				pack: remote(ftps),
				peer: ownFtp(ftp),
			},
			{
				name: 'Read, SFTP',
				peerName: 'FTP + Extract From File',
				pack: remote(sftp),
				peer: ownFtp(sftp),
			},
			{ name: 'Read, typed', pack: () => local({ fieldsMode: 'json', fieldsJson }) },
			{ name: 'Inspect', pack: () => local({ operation: 'inspect' }) },
			{
				name: 'Write and move 1,000 files',
				pack: () => [
					read({ fileName: 'small/*.csv', options: { includeSource: true, maxRecords: 1 } }),
					write({ folder: 'many', fileName: '={{ $json._source.file }}' }, 'Timed'),
					postProcess(
						{ files: 'byName', folder: 'many', fileName: 'small/*', moveTo: '[GUID].csv' },
						'Timed move',
					),
				],
			},
		],
		[
			{
				name: 'Write, binary field',
				peerName: 'Convert to File',
				pack: () => [
					read({ fileName }),
					write({ location: 'binary', fileName, ...lf }, 'Timed write'),
				],
				peer: () => [read({ fileName }), convert()],
			},
			{
				name: 'Write, local',
				peerName: 'Convert to File + Write Files',
				pack: () => [
					read({ fileName }),
					write({ fileName: 'pack.csv', ifExists: 'overwrite', ...lf }, 'Timed write'),
				],
				peer: () => [read({ fileName }), convert(), save('Timed save', 'peer.csv')],
			},
			{
				name: "n8n's own cost of handing a node those items",
				pack: () => [read({ fileName }), node('Timed limit', 'limit', 1)],
			},
		],
	];

	printHeader(
		'In n8n',
		'Work',
		'Peer',
		'Its time',
		'The pack',
		'Ratio',
		'Ratio, first run',
		'Memory above idle, peer and pack',
	);
	try {
		for (const races of groups) {
			const side = (pick: (race: Race) => Race['peer']) =>
				withN8n(folder, async (n8n) => {
					const results = [];
					for (const build of races.map(pick)) results.push(build && (await timeOf(n8n, build)));
					return results;
				});
			const [peers, packs] = [await side((race) => race.peer), await side((race) => race.pack)];
			races.forEach(({ name, peerName }, index) => {
				const [peer, pack] = [peers[index], packs[index]!];
				if (!peer) return printRow(name, '', '', ms(pack.milliseconds), '', '', '');
				if (peer.fingerprint !== pack.fingerprint || peer.count !== pack.count) {
					throw new Error(`${name}: the results differ`);
				}
				// Only the first race of a process has the peak, and the first run, to itself.
				const alone =
					index === 0
						? [ratio(peer.first, pack.first), `${peer.peak} and ${pack.peak} MB`]
						: ['', ''];
				printRow(
					name,
					peerName!,
					ms(peer.milliseconds),
					ms(pack.milliseconds),
					ratio(peer.milliseconds, pack.milliseconds),
					...alone,
				);
			});
		}
		for (const name of ['pack.csv', 'peer.csv']) {
			if (readFileSync(join(files, name), 'utf8').trim() !== text.trim()) {
				throw new Error(`${name} differs from its source`);
			}
		}
	} finally {
		for (const server of [ftps, ftp, sftp]) await server.dispose();
	}
}
