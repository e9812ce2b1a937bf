import { chromium, selectors } from 'playwright-core';
import { start, workflow } from '../../scripts/n8n/workflows';
import { needProgram } from '../../scripts/processes';
import { put } from '../support/disk';
import { useN8n } from './harness';

const n8n = useN8n();
let browser;
afterAll(() => browser?.close());

test('a user adds Read, browses to a file, sees its records, and then the advice of an error', async () => {
	put(n8n.files, {
		'people.csv': 'name;city\nAnn;Oslo\n',
		'windows.csv': Buffer.from('name\nJosé\n', 'latin1'),
	});
	selectors.setTestIdAttribute('data-test-id');
	browser = await chromium.launch({
		executablePath: needProgram('chromium'),
		args: ['--disable-background-networking'],
	});
	const context = await browser.newContext({ viewport: { width: 1400, height: 1000 } });
	await context.route(
		(url) => url.hostname !== '127.0.0.1',
		(route) => route.abort(),
	);
	const [name, value] = n8n.client.cookie.split('=');
	await context.addCookies([{ name, value, url: n8n.client.url }]);
	const page = await context.newPage();
	await page.goto(
		`${n8n.client.url}/workflow/${await n8n.client.addWorkflow(workflow([start()]))}`,
	);

	await page.getByTestId('canvas-handle-plus').click();
	const entry = (text) => page.getByTestId('node-creator-item-name').filter({ hasText: text });
	for (const search of ['CSV', 'TSV', 'fixed width', 'FTP', 'SFTP']) {
		await page.getByTestId('node-creator-search-bar').fill('zzz');
		await entry('Read Flat File').waitFor({ state: 'detached' });
		await page.getByTestId('node-creator-search-bar').fill(search);
		await entry('Read Flat File').waitFor();
		expect(await entry('Flat File').count()).toBe(4);
	}
	await entry('Read Flat File').click();
	await page.getByText('Read flat file', { exact: true }).click();

	await page.getByTestId('rlc-mode-selector').click();
	await page.getByRole('option', { name: 'List' }).click();
	const runOn = async (file) => {
		await page.getByTestId('rlc-input').click();
		await page.getByTestId('rlc-item').filter({ hasText: file }).click();
		await page.getByTestId('node-execute-button').click();
	};
	const output = page.getByTestId('output-panel');

	await runOn('people.csv');
	await output.getByText('Oslo').waitFor();
	expect(await output.innerText()).toContain('detected semicolon');

	await runOn('windows.csv');
	expect(await output.getByTestId('node-error-message').innerText()).toContain(
		'windows.csv, line 2',
	);
	expect(await output.getByTestId('node-error-description').innerText()).toContain(
		"Set 'File Encoding'",
	);
});
