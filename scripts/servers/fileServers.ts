import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Daemon, freePort, isListening, needProgram, run } from '../processes';
import { account, handOver, serverFolder } from './account';

export type ServerKind = 'vsftpd' | 'vsftpd-explicit' | 'vsftpd-implicit' | 'pyftpdlib' | 'openssh';

export const PASSWORD = 'correct-horse-42';

export interface ServerOptions {
	/** Stands in for a full disk. */
	maxFileKilobytes?: number;
	/** The first and last port for FTP's data connections. */
	passivePorts?: [number, number];
	moreConfig?: string[];
}

export interface FileServer {
	location: 'ftp' | 'sftp';
	credentialType: string;
	credential: Record<string, string | number>;
	/** The login folder, on this machine. */
	root: string;
	daemon: Daemon;
	dispose(): Promise<void>;
}

interface Setup {
	command: string[];
	credential: FileServer['credential'];
}

/** A real server from the system's packages, on loopback. */
export async function startFileServer(
	kind: ServerKind,
	options: ServerOptions = {},
): Promise<FileServer> {
	const folder = await serverFolder();
	const root = join(folder, 'root');
	await mkdir(root);
	const port = await freePort();
	const setUp = kind === 'openssh' ? openssh : kind === 'pyftpdlib' ? pyftpdlib : vsftpd;
	const { command, credential } = await setUp(folder, port, options, kind);
	await handOver(folder);
	const limit = options.maxFileKilobytes
		? `trap '' XFSZ; ulimit -f ${options.maxFileKilobytes};`
		: '';
	const daemon = new Daemon(
		['bash', '-c', `${limit} exec "$@"`, kind, ...command],
		{ ...account.ids, cwd: root },
		() => isListening(port),
	);
	await daemon.start();
	const isSftp = kind === 'openssh';
	return {
		location: isSftp ? 'sftp' : 'ftp',
		credentialType: isSftp ? 'flatFileSftpApi' : 'flatFileFtpApi',
		credential: { host: '127.0.0.1', port, ...credential },
		root,
		daemon,
		async dispose() {
			await daemon.stop();
			await run('chmod', ['-R', 'u+rwx', folder]);
			await rm(folder, { recursive: true });
		},
	};
}

async function vsftpd(
	folder: string,
	port: number,
	options: ServerOptions,
	kind: ServerKind,
): Promise<Setup> {
	const security = kind.split('-')[1] ?? 'none';
	const [certificate, key, passwords, config] = [
		'cert.pem',
		'key.pem',
		'passwords',
		'vsftpd.conf',
	].map((name) => join(folder, name));
	const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1,IP:127.0.0.2'];
	await run(needProgram('openssl'), [
		'req',
		'-x509',
		'-newkey',
		'rsa:2048',
		'-nodes',
		'-days',
		'2',
		'-keyout',
		key,
		'-out',
		certificate,
		...subject,
	]);
	await writeFile(passwords, `${PASSWORD}\n`);
	const on = [
		'listen',
		'run_as_launching_user',
		'anonymous_enable',
		'secure_email_list_enable',
		'write_enable',
		'anon_upload_enable',
		'anon_mkdir_write_enable',
		'anon_other_write_enable',
	];
	if (security !== 'none') {
		on.push('ssl_enable', 'allow_anon_ssl', 'force_anon_data_ssl', 'force_anon_logins_ssl');
	}
	if (security === 'implicit') on.push('implicit_ssl');
	const off = ['seccomp_sandbox', 'isolate', 'isolate_network', 'anon_world_readable_only'];
	const values = {
		listen_address: '127.0.0.1',
		listen_port: port,
		anon_root: join(folder, 'root'),
		anon_umask: '022',
		email_password_file: passwords,
		rsa_cert_file: certificate,
		rsa_private_key_file: key,
		ssl_ciphers: 'HIGH',
		delay_failed_login: 0,
		pasv_min_port: options.passivePorts?.[0] ?? 0,
		pasv_max_port: options.passivePorts?.[1] ?? 0,
	};
	const lines = [
		...on.map((name) => `${name}=YES`),
		...off.map((name) => `${name}=NO`),
		...Object.entries(values).map((pair) => pair.join('=')),
	];
	await writeFile(config, [...lines, ...(options.moreConfig ?? []), ''].join('\n'));
	const caCertificate = await readFile(certificate, 'utf8');
	return {
		command: [needProgram('vsftpd'), config],
		credential: { username: 'anonymous', password: PASSWORD, security, caCertificate },
	};
}

async function pyftpdlib(
	folder: string,
	port: number,
	{ passivePorts }: ServerOptions,
): Promise<Setup> {
	const serve = [
		'-m',
		'pyftpdlib',
		'-i',
		'127.0.0.1',
		'-p',
		String(port),
		'-w',
		'-d',
		join(folder, 'root'),
		'-u',
		'tester',
		'-P',
		PASSWORD,
	];
	return {
		command: [
			needProgram('python3', '/usr/bin'),
			'-X',
			'utf8',
			...serve,
			...(passivePorts ? ['-r', passivePorts.join('-')] : []),
		],
		credential: { username: 'tester', password: PASSWORD, security: 'none' },
	};
}

async function openssh(folder: string, port: number): Promise<Setup> {
	const [hostKey, userKey] = [join(folder, 'host'), join(folder, 'user')];
	const keygen = needProgram('ssh-keygen');
	await run(keygen, ['-q', '-t', 'ed25519', '-N', '', '-f', hostKey]);
	await run(keygen, ['-q', '-t', 'ed25519', '-N', PASSWORD, '-a', '1', '-f', userKey]);
	const settings = [
		`ListenAddress=127.0.0.1:${port}`,
		`HostKey=${hostKey}`,
		`AuthorizedKeysFile=${userKey}.pub`,
		`Subsystem=sftp internal-sftp -d ${join(folder, 'root')}`,
		'StrictModes=no',
		'PidFile=none',
		'MaxStartups=100',
	];
	return {
		command: [
			needProgram('sshd'),
			'-D',
			'-e',
			'-f',
			'/dev/null',
			...settings.flatMap((setting) => ['-o', setting]),
		],
		credential: {
			username: account.username,
			privateKey: await readFile(userKey, 'utf8'),
			passphrase: PASSWORD,
			hostKeyFingerprint: (await run(keygen, ['-lf', hostKey])).split(' ')[1],
		},
	};
}
