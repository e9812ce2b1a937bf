import { resolve } from 'node:path';
import { installN8n, installPack } from '../../scripts/n8n/install';

export const INSTALLED_PACK = resolve('build/installed');

export default async function globalSetup() {
	await installN8n();
	await installPack(INSTALLED_PACK);
}
