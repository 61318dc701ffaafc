/** Tests that use a cloud's SDK, which finds the address and the person's account by itself. */

/** The calls with which the SDKs of AWS, Google and Azure take the account that is logged in. */
export const takesAccount =
  /\bLoadDefaultConfig\(|\bboto3\.(?:client|resource)\(|\bDefaultAzureCredential\(|\bgoogle\.auth\.default\(|\bFindDefaultCredentials\(|\bnew (?:S3|DynamoDB|SQS|SNS|STS)Client\([\s\S]*\.send\(/;
const hasStandIn = /mock|moto|fake|stub|patch|localstack|minio|httptest|localhost|127\.0\.0\.1|StaticCredentials/i;

/** `context` is the text of the test with its set-up files and helpers. */
export const usesCloudAccount = (code: string, context: string): boolean =>
  takesAccount.test(code) && !hasStandIn.test(context);
