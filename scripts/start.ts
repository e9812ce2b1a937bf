import { join } from 'node:path';
import { CACHE } from './n8n/install';
import { openPlayground, runScript } from './playground';
import { isListening } from './processes';

runScript(async () => {
	const wanted = Number(process.env.N8N_PORT ?? 5678);
	const port = (await isListening(wanted)) ? undefined : wanted;
	const { daemon, client, login, files, workflowId } = await openPlayground(
		join(CACHE, 'playground'),
		port,
	);
	for (const signal of ['SIGINT', 'SIGTERM'] as const) {
		process.once(signal, () => void daemon.stop('SIGTERM'));
	}
	console.log(`
Editor:    ${client.url}/workflow/${workflowId}
Email:     ${login.email}
Password:  ${login.password}
Files:     ${files}

Click "Execute workflow" to run the example. Ctrl+C stops n8n.`);
});
