import { join } from 'node:path';
import { Daemon, freePort } from '../processes';
import { N8N_MODULES } from './install';

/** n8n listens on loopback only, and calls nobody. */
const QUIET = {
	N8N_LISTEN_ADDRESS: '127.0.0.1',
	N8N_WORKER_SERVER_ADDRESS: '127.0.0.1',
	N8N_SECURE_COOKIE: 'false',
	N8N_DIAGNOSTICS_ENABLED: 'false',
	N8N_VERSION_NOTIFICATIONS_ENABLED: 'false',
	N8N_TEMPLATES_ENABLED: 'false',
	N8N_VERIFIED_PACKAGES_ENABLED: 'false',
	N8N_DYNAMIC_BANNERS_ENABLED: 'false',
	N8N_LICENSE_AUTO_RENEW_ENABLED: 'false',
	N8N_PERSONALIZATION_ENABLED: 'false',
	N8N_DISABLED_MODULES: 'mcp-registry',
};

export interface InstanceOptions {
	userFolder: string;
	/** The folder that nodes may use. */
	files: string;
	port?: number;
	role?: 'start' | 'worker';
	env?: Record<string, string>;
}

export async function startN8n(options: InstanceOptions): Promise<{ daemon: Daemon; url: string }> {
	const port = String(options.port ?? (await freePort()));
	const url = `http://127.0.0.1:${port}`;
	const env = {
		...process.env,
		...QUIET,
		NODE_ENV: 'production',
		N8N_USER_FOLDER: options.userFolder,
		N8N_RESTRICT_FILE_ACCESS_TO: options.files,
		N8N_PORT: port,
		N8N_EDITOR_BASE_URL: url,
		N8N_RUNNERS_BROKER_PORT: String(await freePort()),
		...(options.role === 'worker' && {
			QUEUE_HEALTH_CHECK_ACTIVE: 'true',
			QUEUE_HEALTH_CHECK_PORT: port,
		}),
		...options.env,
	};
	const isReady = (): Promise<boolean> =>
		fetch(`${url}/healthz/readiness`).then(
			(response) => response.ok,
			() => false,
		);
	const daemon = new Daemon(
		[process.execPath, join(N8N_MODULES, 'n8n', 'bin', 'n8n'), options.role ?? 'start'],
		{ env },
		isReady,
	);
	await daemon.start();
	return { daemon, url };
}
