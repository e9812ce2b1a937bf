import { configWithoutCloudSupport } from '@n8n/node-cli/eslint';
import js from '@eslint/js';

const mayNotImport = (files, ...folders) => ({
	files,
	rules: {
		'no-restricted-imports': [
			'error',
			{
				patterns: [
					{
						regex: `(^|/)(${folders.join('|')})(/|$)`,
						message: 'Imports point one way: nodes, jobs, formats, layout, values.',
					},
				],
			},
		],
	},
});
const TOOLS = ['bench/**', 'scripts/**', 'test/**'];
const ABOVE_LIB = ['n8n-workflow', 'nodes', 'credentials'];
const ABOVE_FORMATS = [...ABOVE_LIB, 'jobs', 'storage', 'layers'];

export default [
	{ ignores: ['build', 'test/fixtures'] },
	...configWithoutCloudSupport,
	{ rules: { curly: ['error', 'multi-line'] } },
	{
		files: ['*.js', '*.mjs'],
		...js.configs.recommended,
		languageOptions: { globals: { require: false, module: false, exports: false } },
	},
	{
		files: ['package.json'],
		rules: {
			// The pack is for self-hosted n8n, and builds on libraries for FTP, SSH, zip, PGP and more.
			'@n8n/community-nodes/no-runtime-dependencies': 'off',
			// An install from a git URL has to build.
			'@n8n/community-nodes/no-forbidden-lifecycle-scripts': 'off',
			// The project has no public address yet.
			'@n8n/community-nodes/require-homepage': 'off',
			'@n8n/community-nodes/valid-author': 'off',
		},
	},
	{
		files: ['credentials/**'],
		rules: {
			// All nodes share one list of credentials, in which the rule does not see `testedBy`.
			'@n8n/community-nodes/credential-test-required': 'off',
			// The project has no public address yet.
			'n8n-nodes-base/cred-class-field-documentation-url-missing': 'off',
		},
	},
	{
		// These never see n8n's error classes. nodes/shared/errors.ts converts what lib throws.
		files: ['lib/**', ...TOOLS],
		rules: { '@n8n/community-nodes/require-node-api-error': 'off' },
	},
	{
		// Not part of the package: they print, start servers and give these throwaway passwords.
		files: TOOLS,
		rules: {
			'no-console': 'off',
			'@n8n/community-nodes/no-dangerous-functions': 'off',
			'@n8n/community-nodes/no-hardcoded-secrets': 'off',
		},
	},
	mayNotImport(['lib/**'], ...ABOVE_LIB),
	mayNotImport(['lib/formats/**'], ...ABOVE_FORMATS),
	mayNotImport(['lib/layout/**'], ...ABOVE_FORMATS, 'formats'),
	mayNotImport(['lib/*.ts', 'lib/values/**'], ...ABOVE_FORMATS, 'formats', 'layout'),
	mayNotImport(
		['lib/storage/**', 'lib/layers/**'],
		...ABOVE_LIB,
		'jobs',
		'formats',
		'layout',
		'values',
	),
];
